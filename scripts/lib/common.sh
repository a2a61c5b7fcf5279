# shellcheck shell=bash
# Sourced by every script: where things are, and how to install what is missing.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$ROOT/build
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/pinwatch
export ROOT BUILD CACHE

say() { printf 'pinwatch: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 2
}

# Installs those of the named Debian packages that are missing.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "without apt, install your system's equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing with apt: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

conda_tool() { command -v micromamba || command -v mamba || command -v conda; }

# conda_install PREFIX PACKAGE...
conda_install() {
  local prefix=$1 tool
  shift
  tool=$(conda_tool) || die "$* comes from conda-forge: install micromamba, mamba or conda"
  say "installing from conda-forge into $prefix: $*"
  "$tool" create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2
}

# Exports JDKnn_HOME for each release named, installing the JDK if the machine has none.
need_jdks() {
  local release home
  for release; do
    home=$("$ROOT/scripts/lib/jdk-home.sh" "$release")
    if [[ -z $home ]]; then
      if apt-cache show "openjdk-$release-jdk-headless" >/dev/null 2>&1; then
        need_packages "openjdk-$release-jdk-headless"
      elif conda_tool >/dev/null; then
        conda_install "$CACHE/jdk$release" "openjdk=$release"
      else
        die "JDK $release is missing: set JDK${release}_HOME, or install micromamba to have it fetched"
      fi
      home=$("$ROOT/scripts/lib/jdk-home.sh" "$release")
    fi
    export "JDK${release}_HOME=$home"
  done
}

need_build_tools() {
  need_packages g++ cmake ninja-build ccache nlohmann-json3-dev libcli11-dev \
    zlib1g-dev libgtest-dev libgmock-dev node-d3
}

# build_preset PRESET TARGET...
build_preset() {
  local preset=$1
  shift
  (
    cd "$ROOT" || exit
    cmake --preset "$preset" --log-level=WARNING >/dev/null
    cmake --build --preset "$preset" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@"
  )
}

# build_targets TARGET...
build_targets() { build_preset default "$@"; }

need_sanitizers() {
  need_build_tools
  need_packages clang-19 libclang-rt-19-dev llvm-19
  need_jdks 25
}
