#!/usr/bin/env bash
# Builds build/pinwatch-VERSION-linux-ARCH.tar.gz, which needs nothing but glibc 2.17, with
# conda-forge's compiler. `package.sh arm64` cross-builds a package of the agent alone.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

glibc=2.17
architecture=${1:-x64}
case $architecture in
  x64)
    gcc=13 platform=linux-64 triple=x86_64-conda-linux-gnu
    options=(-DZLIB_USE_STATIC_LIBS=ON "-DCMAKE_EXE_LINKER_FLAGS=-static-libstdc++ -static-libgcc")
    ;;
  arm64)
    gcc=15 platform=linux-aarch64 triple=aarch64-conda-linux-gnu
    options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DPINWATCH_CLI=OFF)
    ;;
  *) die "usage: package.sh [x64|arm64]" ;;
esac

need_build_tools
need_jdks 25
toolchain=$CACHE/toolchain-$platform
[[ -x $toolchain/bin/$triple-g++ ]] ||
  conda_install "$toolchain" "gxx_$platform=$gcc" "sysroot_$platform=$glibc" nlohmann_json cli11 zlib

folder=$ROOT/build-$architecture
cmake -S "$ROOT" -B "$folder" -G Ninja --log-level=WARNING -DPINWATCH_TESTS=OFF "${options[@]}" \
  "-DCMAKE_PREFIX_PATH=$toolchain" "-DCMAKE_C_COMPILER=$toolchain/bin/$triple-gcc" \
  "-DCMAKE_CXX_COMPILER=$toolchain/bin/$triple-g++" >&2
cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2

for binary in "$folder"/{libpinwatch.so,pinwatch}; do
  [[ -f $binary ]] || continue
  needs=$(readelf --wide --dynamic --version-info "$binary")
  newest=$(grep -o 'GLIBC_[0-9.]*' <<<"$needs" | sed "s/GLIBC_//; \$a $glibc" | sort -V | tail -1)
  [[ $newest == "$glibc" ]] || die "$binary needs glibc $newest"
  ! grep NEEDED <<<"$needs" | grep -Ev '\[(ld-linux.*|lib(c|m|dl|rt|pthread)\.so.*)\]' >&2 ||
    die "$binary needs a library beyond glibc"
done

(cd "$folder" && rm -f pinwatch-*.tar.gz && cpack >&2)
mkdir -p "$BUILD"
for archive in "$folder"/pinwatch-*.tar.gz; do
  mv "$archive" "$BUILD"
  echo "$BUILD/${archive##*/}"
done
