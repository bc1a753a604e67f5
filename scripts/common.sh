# What scripts/run, scripts/test and .ci/run share: configuring and building. Source it.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${READPATH_BUILD_DIR:-$root/build}")
venv=$root/.venv
deps=$root/.deps
cmake_options=()
[[ ! -d $deps/tools/bin ]] || PATH=$deps/tools/bin:$PATH
[[ ! -d $deps/bin ]] || PATH=$PATH:$deps/bin
[[ ! -d $venv/bin ]] || PATH=$venv/bin:$PATH

say() { printf 'readpath: %s\n' "$*" >&2; }

# die CODE MESSAGE
die() {
  say "${*:2}"
  exit "$1"
}

has() { command -v "$1" >/dev/null; }

# shellcheck source=scripts/obtain.sh
source "$root/scripts/obtain.sh"

# One job for each core, and for each 2 GB of free memory, which a large kernel file can take.
build_jobs() {
  [[ -z ${CMAKE_BUILD_PARALLEL_LEVEL:-} ]] || { echo "$CMAKE_BUILD_PARALLEL_LEVEL" && return; }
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

# configure FOLDER [CMAKE OPTION...]. Where CMake cannot download a library, tries the other ways.
configure() {
  local folder=$1 options=("${@:2}") way status=0
  local missing=$folder/missing-libraries log=$folder/configure.log
  get_build_tools
  mkdir -p "$folder"
  rm -f "$missing"
  [[ -f $folder/CMakeCache.txt ]] || ! has ninja || options+=(-GNinja)
  local cmake=(cmake -S "$root" -B "$folder" --log-level=NOTICE "${options[@]}")
  "${cmake[@]}" >"$log" 2>&1 || status=$?
  [[ ! -s $missing ]] || sed -n 's/^Could not download/readpath: could not download/p' "$log" >&2
  for way in debs conda sources give_up; do
    [[ -s $missing ]] || break
    get_libraries "$way" "$missing" || continue
    status=0
    READPATH_NO_DOWNLOAD=1 "${cmake[@]}" >"$log" 2>&1 || status=$?
  done
  cat "$log" >&2
  ((status != 0)) || return 0
  # Otherwise a mistyped --arch would stay in the cache, and fail every later call.
  sed -i '/^CMAKE_CUDA_ARCHITECTURES:/s/=.*/=native/' "$folder/CMakeCache.txt" 2>/dev/null || true
  die 3 "CMake failed; docs/install.md says what the build needs"
}

# build_target TARGET. Jobs that share a checkout take turns.
build_target() {
  mkdir -p "$build"
  {
    flock 9 2>/dev/null || true # some cluster file systems have no locks
    configure "$build" "${cmake_options[@]}"
    cmake --build "$build" --target "$1" --parallel "$(build_jobs)" >&2 9>&- ||
      die 3 "the build failed; docs/install.md says what it needs"
  } 9>"$build/.lock"
}
