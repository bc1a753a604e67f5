# Gets what the machine lacks, into the checkout and never into the system. Sourced by common.sh.
# shellcheck shell=bash disable=SC2154

# What the package managers print goes here, so that a way that fails costs one line.
obtain_log=$deps/log

quietly() {
  mkdir -p "$deps"
  "$@" </dev/null >>"$obtain_log" 2>&1
}

# Debian's and Ubuntu's python3 comes without pip.
add_pip() {
  unpack_debs python3-pip-whl || return 1
  local wheels=("$deps"/usr/share/python-wheels/pip-*.whl)
  quietly "$venv/bin/python" "${wheels[-1]}/pip" install --no-index "${wheels[-1]}"
}

# Installs Python packages into .venv. A failure leaves no half-made .venv, as the program would
# prefer it to a Python that works.
pip_install() {
  say "installing $* into $venv"
  local is_new=false
  if [[ ! -x $venv/bin/python ]]; then
    is_new=true
    quietly python3 -m venv --system-site-packages "$venv" ||
      quietly python3 -m venv --system-site-packages --without-pip "$venv" || true
  fi
  [[ ! -x $venv/bin/python ]] || quietly "$venv/bin/python" -m pip --version || add_pip || true
  if quietly "$venv/bin/python" -m pip install --disable-pip-version-check --retries 1 "$@"; then
    PATH=$venv/bin:$PATH
    return
  fi
  if $is_new; then rm -rf "$venv"; fi
  return 1
}

# conda_install PREFIX PACKAGE...
conda_install() {
  local conda verb=create
  conda=$(command -v micromamba mamba conda | head -1) || true
  [[ -n $conda ]] || return 1
  [[ ! -d $1/conda-meta ]] || verb=install
  say "installing ${*:2} from conda-forge into $1"
  quietly "$conda" "$verb" --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

apt_patience=(-o Acquire::Retries=0 -o Acquire::http::Timeout=15 -o Acquire::https::Timeout=15)

# Downloads the packages into the current folder, with the parts of the same library that they
# depend on: those are needed beside them even where the system has them.
download_debs() {
  local parts
  mapfile -t parts < <(apt-cache "${apt_options[@]}" depends --important "$@" 2>/dev/null |
    awk '$1 == "Depends:" && $2 ~ /^lib(fmt|benchmark|gtest)/ { print $2 }')
  quietly apt-get "${apt_options[@]}" download "$@" "${parts[@]}"
}

# Unpacks Debian packages into .deps, which needs no root.
unpack_debs() (
  has apt-get && has dpkg-deb || exit 1
  say "unpacking $* into $deps"
  work=$deps/apt.$$
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work/lists/partial" && cd "$work" || exit 1
  apt_options=("${apt_patience[@]}")
  if ! download_debs "$@"; then
    # The system's package lists are absent or stale, and only root may renew those.
    apt_options+=(-o Dir::State::Lists="$work/lists" -o Dir::Cache="$work")
    quietly apt-get "${apt_options[@]}" update || true
    download_debs "$@" || exit 1
  fi
  for deb in *.deb; do quietly dpkg-deb --extract "$deb" "$deps" || exit 1; done
)

# Unpacks the source of each Debian package into .deps/src/PACKAGE. Few systems list sources.
unpack_sources() (
  has apt-get || exit 1
  say "unpacking the sources of $* into $deps"
  work=$deps/apt.$$
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work/lists/partial" "$deps/src" && cd "$work" || exit 1
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' | sort -u >sources.list
  apt=(apt-get "${apt_patience[@]}" -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work"
    -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null)
  quietly "${apt[@]}" update || true
  for package; do
    mkdir "$package" && quietly "${apt[@]}" source --tar-only "$package" &&
      tar -xf ./*.orig.tar.?z -C "$package" --strip-components 1 --no-same-owner &&
      mv -T "$package" "$deps/src/$package" && rm ./*.tar.* || exit 1
  done
)

package_manager() { if has dnf && ! has apt-get; then echo dnf; else echo apt-get; fi; }

# could_not_get WHAT PACKAGE...
could_not_get() {
  say "could not get $1 (what was tried is in $obtain_log). To install:
  sudo $(package_manager) install ${*:2}"
}

# get_libraries WAY FILE, where FILE is the list that cmake/Fetch.cmake writes.
get_libraries() {
  local labels=() debs=() rpms=() condas=() label deb rpm conda
  while read -r label deb rpm conda; do
    labels+=("$label") debs+=("$deb") rpms+=("$rpm") condas+=("$conda")
  done <"$2"
  local native=("${debs[@]}")
  [[ $(package_manager) != dnf ]] || native=("${rpms[@]}")
  case $1 in
    debs) unpack_debs "${debs[@]}" ;;
    sources) unpack_sources "${debs[@]}" ;;
    conda) conda_install "$deps/conda" "${condas[@]}" ;;
    give_up) could_not_get "${labels[*]}" "${native[@]}" && exit 3 ;;
  esac
}

can_draw() { python3 -c 'import jinja2, matplotlib' 2>/dev/null; }

get_plot_packages() {
  [[ -z ${READPATH_PYTHON:-} ]] && ! can_draw || return 0
  ! pip_install matplotlib jinja2 || return 0
  if [[ ! -e $venv || -d $venv/conda-meta ]]; then
    conda_install "$venv" python pip matplotlib-base jinja2 && PATH=$venv/bin:$PATH && return
    [[ -x $venv/bin/python ]] || rm -rf "$venv"
  fi
  could_not_get "matplotlib and Jinja2" python3-matplotlib python3-jinja2
  return 1
}

# Only `readpath try --patch` needs these, so this never fails.
get_patch_packages() {
  [[ -z ${READPATH_PYTHON:-} ]] || return 0
  ! python3 -c 'import tree_sitter, tree_sitter_cuda' 2>/dev/null || return 0
  if pip_install 'tree-sitter>=0.23.2' 'tree-sitter-cuda>=0.21'; then
    # A new .venv does not see the packages of an environment that was active.
    get_plot_packages || true
  else
    say "could not get tree-sitter, which only \`readpath try --patch\` needs. To install:
  python3 -m pip install tree-sitter tree-sitter-cuda"
  fi
}

get_build_tools() {
  has "${CXX:-c++}" || has g++ || [[ ${CXX:-} == *' '* ]] ||
    die 3 "no C++ compiler was found; install g++ 12 or later, or set CXX"
  local version absent=()
  version=$(cmake --version 2>/dev/null | sed -n '1s/.*version //p') || true
  printf '3.25\n%s\n' "$version" | sort -CV || absent+=('cmake>=3.25')
  has ninja || has make || absent+=(ninja)
  ((${#absent[@]} > 0)) || return 0
  pip_install "${absent[@]}" && return
  conda_install "$deps/tools" "${absent[@]}" && PATH=$deps/tools/bin:$PATH && return
  could_not_get "${absent[*]}" cmake ninja-build
  exit 3
}

# Some toolkits come without cuobjdump. Only `readpath scan` needs it, so this never fails.
get_cuobjdump() {
  [[ -z ${READPATH_CUOBJDUMP:-} ]] && ! has cuobjdump || return 0
  local nvcc file
  nvcc=$(realpath -q "$(command -v "${CUDACXX:-nvcc}")") || nvcc=
  for file in {"${nvcc%/*}",{"${CUDAToolkit_ROOT:-}","${CUDA_HOME:-}"}/bin}/cuobjdump; do
    [[ ! -x $file ]] || return 0
  done
  say "installing nvidia-cuda-cuobjdump into $deps"
  quietly python3 -m pip install --disable-pip-version-check --retries 0 --no-deps --upgrade \
    --target "$deps/pip" nvidia-cuda-cuobjdump || conda_install "$deps/tools" cuda-cuobjdump || true
  for file in "$deps"/{pip/nvidia/*,tools}/bin/cuobjdump; do
    [[ -x $file ]] && mkdir -p "$deps/bin" && ln -sfr "$file" "$deps/bin/" && return
  done
  say "could not get cuobjdump, which only \`readpath scan\` needs; it is part of the CUDA toolkit"
}
