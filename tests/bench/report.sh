#!/usr/bin/env bash
# How fast, and in how much memory, `pinwatch report` reads a log of MEBIBYTES (default 1024), beside
# jq adding up the same pins by site. The log is a real one's pins, repeated under new ids and times.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../../scripts/lib/common.sh"

mebibytes=${1:-1024}
need_build_tools
need_packages time mawk jq
need_jdks 21
build_targets pinwatch pinwatch_agent pinlib case_classes >&2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$JDK21_HOME/bin/java" "-agentpath:$BUILD/libpinwatch.so=file=$work/real.jsonl" \
  "-Djava.library.path=$BUILD" -cp "$BUILD/classes:$BUILD/test-classes" \
  cases.Cases jni-block class-init class-load monitor-sleep file-read >&2

# make_log MEBIBYTES FRAMES
make_log() {
  jq -c 'select(.type == "start")' "$work/real.jsonl" >"$work/log"
  jq -c --argjson frames "$2" \
    'select(.type == "pin") | del(.id, .start_ns, .end_ns, .duration_ns) | .stack |= .[:$frames]' \
    "$work/real.jsonl" |
    mawk -v size="$1" '
      { pins[NR] = substr($0, 2) }
      END {
        while (bytes < size * 1048576) {
          id++
          line = sprintf("{\"id\":%d,\"start_ns\":%.0f,\"duration_ns\":%d,%s", id, id * 1e8,
                         2e7 + rand() * 8e7, pins[id % NR + 1])
          print line
          bytes += length(line) + 1
        }
      }' >>"$work/log"
}

# Prints the command's seconds and peak kilobytes.
measure() {
  command time -f '%e %M' -o "$work/time" "$@" >/dev/null
  cat "$work/time"
}

# rows MEBIBYTES FRAMES FORMAT...
rows() {
  local size=$1 frames=$2 format jq_seconds
  shift 2
  make_log "$size" "$frames"
  # shellcheck disable=SC2016
  read -r jq_seconds _ < <(measure jq -n 'reduce (inputs | select(.type == "pin")) as $pin ({};
    .["\($pin.reason) \($pin.culprit.method) \($pin.caller.method)"] += $pin.duration_ns)' "$work/log")
  for format; do
    measure "$BUILD/pinwatch" report "$work/log" --format "$format" |
      mawk -v row="$size MiB | $(($(wc -l <"$work/log") - 1)) | $format" -v size="$size" -v jq="$jq_seconds" \
        '{ printf "| %s | %.0f | %.0fx | %.0f MiB |\n", row, size * 1.048576 / $1, jq / $1, $2 / 1024 }'
  done
}

echo "| log | pins | format | MB/s | speed against jq's | peak memory |"
echo "| --- | --- | --- | --- | --- | --- |"
rows $((mebibytes / 4)) 100 text
rows "$mebibytes" 100 text html
rows "$mebibytes" 1 text html
