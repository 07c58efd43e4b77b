# shellcheck shell=bash disable=SC2034 # Its variables are for the scripts that source it.
# Sourced by each `run` script: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${NPC_BUILD_DIR:-$root/build}
jobs=${NPC_JOBS:-$(getconf _NPROCESSORS_ONLN)}

# Debian's names.
library_packages=(g++ cmake ninja-build libglm-dev libfmt-dev nlohmann-json3-dev libutfcpp-dev)
reader_packages=(libpugixml-dev zlib1g-dev libzstd-dev libtomlplusplus-dev librecast-dev libtinyobjloader-dev libtinygltf-dev)
test_packages=("${library_packages[@]}" "${reader_packages[@]}" libcli11-dev catch2 libx11-dev libbenchmark-dev libsdl2-dev)
test_packages+=(clang python3-clang pkg-config)

is_installed() {
  case $1 in
    g++) command -v "${CXX:-c++}" >/dev/null && return ;;
    cmake | npm | shellcheck) command -v "$1" >/dev/null && return ;;
    chromium-headless-shell) [[ $(command -v "$1" chromium chromium-browser google-chrome) ]] && return ;;
    ninja-build) command -v ninja >/dev/null && return ;;
  esac
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=120 "$@"
}

# Without apt there is no telling what is installed, so CMake finds out and `configure` says what to do.
install_packages() {
  has_apt || return 0
  local package missing=()
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "Packages are missing and there is no sudo. As root, run: apt-get update && apt-get install ${missing[*]}" >&2
    exit 1
  fi
  echo "Installing ${missing[*]}"
  # A fresh machine has no package lists, and an old one has stale ones.
  apt_get install --no-install-recommends "${missing[@]}" 2>/dev/null && return
  apt_get update || echo "Some package lists could not be updated; trying with the rest." >&2
  apt_get install --no-install-recommends "${missing[@]}"
}

# install_sanitizers SCRATCH_FOLDER
# Their runtime comes with clang on some releases, and is a package of its own on others.
install_sanitizers() {
  clang++ -fsanitize=address -x c++ - -o "$1/probe" <<<"int main() {}" 2>/dev/null ||
    install_packages "libclang-rt-$(clang++ -dumpversion | cut -d. -f1)-dev"
}

# Puts the packages of tests/page/package.json in $build/node, unless those very versions are there.
install_node_packages() {
  local folder=$build/node lock=$root/tests/page/package-lock.json
  cmp -s "$lock" "$folder/node_modules/installed.json" && return
  echo "Installing the npm packages of tests/page"
  mkdir -p "$folder" && cp "$root/tests/page/package.json" "$lock" "$folder" &&
    (cd "$folder" && npm ci --engine-strict --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error) &&
    cp "$lock" "$folder/node_modules/installed.json"
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1 generator=
  shift
  if [[ ! -f $folder/CMakeCache.txt && -z ${CMAKE_GENERATOR:-} ]] && command -v ninja >/dev/null; then
    generator=-GNinja
  fi
  cmake -S "$root" -B "$folder" $generator "$@" && return
  echo "npc needs a C++20 compiler, CMake 3.21 or later, glm, fmt, nlohmann-json and utfcpp." >&2
  echo "Its tests also need Catch2 and CLI11." >&2
  echo "With Homebrew: brew install cmake glm fmt nlohmann-json utf8cpp catch2 cli11" >&2
  echo "With dnf: dnf install gcc-c++ cmake glm-devel fmt-devel json-devel utf8cpp-devel catch-devel cli11-devel" >&2
  exit 1
}

# conda_program NAME=VERSION
# Prints the folder in which that package of conda-forge is, and installs it there with micromamba if need be.
conda_program() {
  local folder=$build/tools/${1/=/-}
  if [[ ! -f $folder/installed ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "${1%=*} was not found. Put it on the PATH, or micromamba, which then installs it from conda-forge." >&2
      return 1
    fi
    echo "Installing $1 from conda-forge" >&2
    rm -rf "$folder"
    micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$1" >&2 || return
    touch "$folder/installed"
  fi
  echo "$folder"
}

# Puts the .NET SDK on the PATH. Version 8 has the reference pack of .NET Standard 2.1, and so needs no package feed.
use_dotnet() {
  if ! command -v dotnet >/dev/null; then
    DOTNET_ROOT=$(conda_program dotnet-sdk=8)/lib/dotnet || return
    export DOTNET_ROOT PATH=$DOTNET_ROOT:$PATH
  fi
  export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
  export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  export MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
}

# Sets GODOT, or says that there is none.
find_godot() {
  GODOT=$(command -v "${GODOT:-godot}" || { [[ -z ${GODOT:-} ]] && command -v godot4; }) && return
  echo "Godot 4 was not found. Put \`godot\` on the PATH, or its path in the variable GODOT." >&2
  return 1
}

# build_bindings TARGET [CMAKE_OPTION...]
# An optimised build of its own, with npc's C++ inside the bindings' libraries, for their packages.
build_bindings() {
  install_packages "${library_packages[@]}" "${reader_packages[@]}" python3
  configure "$build/bindings" -DCMAKE_BUILD_TYPE=Release -DNPC_BUILD_EXAMPLES=OFF -DNPC_BUILD_SIM=OFF "${@:2}"
  cmake --build "$build/bindings" --parallel "$jobs" --target "$1"
}

# import_godot_project FOLDER
# Without the delay, the first import of a project that has an extension can abort as Godot ends.
import_godot_project() { "$GODOT" --headless --no-header --frame-delay 800 --path "$1" --import >/dev/null; }

# manual_block PAGE LANGUAGE
# Prints the first block in that language of a page of the manual.
manual_block() {
  awk -v fence="\`\`\`$2" '$0 == "```" && within { exit } within; $0 == fence { within = 1 }' "$root/docs/$1.md"
}
