# Installs what CI needs on Debian 12, and nothing that is already there. Sourced by .ci/run.
# shellcheck shell=bash disable=SC2154

debian_packages=(
  ccache chromium clang clang-format clang-tidy cmake g++ git libbenchmark-dev libbenchmark-tools
  libclang-rt-dev libcli11-dev libfmt-dev libgmock-dev libgtest-dev librapidcheck-dev ninja-build
  nlohmann-json3-dev python3-venv shellcheck)
absent=()
for package in "${debian_packages[@]}"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
    absent+=("$package")
done
if ((${#absent[@]} > 0)); then
  say "installing ${absent[*]}"
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update || say "some package lists are out of reach; going on with the others"
  "${apt[@]}" install --yes --no-install-recommends "${absent[@]}"
fi

absent=()
has nvcc || absent+=(cuda-nvcc-impl cuda-cudart-static cuda-cupti-dev cuda-nvtx-dev)
has cuobjdump || absent+=(cuda-cuobjdump)
has nvdisasm || absent+=(cuda-nvdisasm)
if ((${#absent[@]} > 0)); then
  say "installing ${absent[*]} from conda-forge into $tools"
  has micromamba || die 3 "that needs micromamba; or put a whole CUDA toolkit on PATH"
  verb=create
  [[ ! -d $tools/conda-meta ]] || verb=install
  micromamba "$verb" --yes --quiet --prefix "$tools" --override-channels --channel conda-forge \
    cuda-version=13.0 "${absent[@]}"
fi

# The linters are pinned, since a new release brings new findings.
pip_install jinja2 jsonschema matplotlib numpy scipy mypy==2.5.0 ruff==0.17.8
