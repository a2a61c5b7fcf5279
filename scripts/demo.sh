#!/usr/bin/env bash
# Builds the agent, and shows a pin on JDK 25 that -Djdk.tracePinnedThreads misses.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need_build_tools
need_jdks 25
build_targets pinwatch_agent pinlib demos >&2
cd "$ROOT"

# run_demo TITLE FLAG
run_demo() {
  local command=("$2" --enable-native-access=ALL-UNNAMED -Djava.library.path=build
    -cp build/classes pinwatch.demo.NativePinningDemo)
  printf '\n== %s\n$ java %s\n' "$1" "${command[*]}"
  "$JDK25_HOME/bin/java" "${command[@]}" 2>&1
}

run_demo "A virtual thread sleeps in a JNI callback. The old flag reports nothing:" \
  -Djdk.tracePinnedThreads=full
run_demo "The same program under pinwatch:" -agentpath:build/libpinwatch.so
