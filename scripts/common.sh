# What scripts/run, scripts/test and .ci/run share: getting tools, and building. Source it.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${READPATH_BUILD_DIR:-$root/build}")
venv=$root/.venv
cmake_options=()
[[ ! -d $venv/bin ]] || PATH=$venv/bin:$PATH

say() { printf 'readpath: %s\n' "$*" >&2; }

# die CODE MESSAGE
die() {
  say "${*:2}"
  exit "$1"
}

has() { command -v "$1" >/dev/null; }

# Installs Python packages into .venv, which needs no root. A failure leaves no half-made .venv,
# as the program would prefer it to a Python that works.
pip_install() {
  say "installing $* into $venv"
  local is_new=false pip=("$venv/bin/python" -m pip)
  if [[ ! -x $venv/bin/python ]]; then
    is_new=true
    python3 -m venv --system-site-packages "$venv" >/dev/null 2>&1 ||
      python3 -m venv --system-site-packages --without-pip "$venv" || true
  fi
  if "${pip[@]}" install --quiet --disable-pip-version-check --retries 1 "$@" >&2; then
    PATH=$venv/bin:$PATH
    return
  fi
  if $is_new; then rm -rf "$venv"; fi
  say "could not install $*: that needs the network, and Python 3 with venv (python3-venv)"
  return 1
}

get_plot_packages() {
  [[ -n ${READPATH_PYTHON:-} ]] || python3 -c 'import jinja2, matplotlib' 2>/dev/null ||
    pip_install matplotlib jinja2
}

get_build_tools() {
  has "${CXX:-c++}" || has g++ || [[ ${CXX:-} == *' '* ]] ||
    die 3 "no C++ compiler was found; install g++ 12 or later, or set CXX"
  local version missing=()
  version=$(cmake --version 2>/dev/null | sed -n '1s/.*version //p') || true
  printf '3.25\n%s\n' "$version" | sort -CV || missing+=('cmake>=3.25')
  has ninja || has make || missing+=(ninja)
  ((${#missing[@]} == 0)) || pip_install "${missing[@]}" || exit 3
}

# One job for each core, and for each 2 GB of free memory, which a large kernel file can take.
build_jobs() {
  awk -v cores="$(nproc)" '/^MemAvailable/ {
    jobs = int($2 / 2000000); print (jobs < 1 ? 1 : jobs < cores ? jobs : cores) }' /proc/meminfo
}

# Takes --arch and -D... out of the arguments, and leaves the others in `rest`.
take_build_options() {
  rest=()
  while (($# > 0)); do
    case $1 in
      --arch)
        (($# > 1)) || die 2 "--arch needs a value, such as 90, 80,90 or native"
        shift
        cmake_options+=("-DCMAKE_CUDA_ARCHITECTURES=$1")
        ;;
      --arch=*) cmake_options+=("-DCMAKE_CUDA_ARCHITECTURES=${1#*=}") ;;
      -D*=*) cmake_options+=("$1") ;;
      *) rest+=("$1") ;;
    esac
    shift
  done
}

# build_target TARGET. Jobs that share a checkout take turns.
build_target() {
  get_build_tools
  mkdir -p "$build"
  [[ -f $build/CMakeCache.txt ]] || ! has ninja || cmake_options+=(-GNinja)
  (
    flock 9 2>/dev/null || true # some cluster file systems have no locks
    if ! cmake -S "$root" -B "$build" --log-level=NOTICE "${cmake_options[@]}"; then
      # Otherwise a mistyped --arch would stay in the cache, and fail every later call.
      sed -i '/^CMAKE_CUDA_ARCHITECTURES:/s/=.*/=native/' "$build/CMakeCache.txt" 2>/dev/null
      exit 1
    fi
    cmake --build "$build" --target "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(build_jobs)}"
  ) 9>"$build/.lock" >&2 || die 3 "the build failed; docs/install.md says what it needs"
}
