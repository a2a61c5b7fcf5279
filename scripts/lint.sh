#!/usr/bin/env bash
# Runs clang-format, clang-tidy (with Clang's -Wthread-safety) and shellcheck on the named files, or
# on all. javac's -Xlint:all and the compiler's -Wall -Wextra -Werror are part of the build.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"
cd "$ROOT"

need_build_tools
need_packages clang-format-19 clang-tidy-19 shellcheck jq
need_jdks 17 21 24 25
build_targets all
files=("$@")
((${#files[@]})) || mapfile -t files < <(git ls-files)

matching() { printf '%s\n' "${files[@]}" | { grep -E "$1" || true; }; }

# The build compiles a target's sources as one unit; these are the units with one of the files.
units() {
  jq -r '.[].file | select(contains("/Unity/"))' "$BUILD/compile_commands.json" |
    { xargs -d '\n' grep -lF -f <(matching '\.cc$') || true; }
}

matching '\.(cc|h|c|java|js)$' | xargs -r clang-format-19 --dry-run --Werror
matching '\.sh$|^\.ci/run$' | xargs -r shellcheck --external-sources
units | xargs -d '\n' -r -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
  clang-tidy-19 -p "$BUILD" --quiet --checks='clang-diagnostic-*' --extra-arg=-Wthread-safety \
  --extra-arg=-Wno-unknown-warning-option --extra-arg=-fno-caret-diagnostics
say "the linters found nothing"
