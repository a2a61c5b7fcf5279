#!/usr/bin/env bash
# How fast, and in how much memory, `pinwatch safepoints` reads real logs repeated to MEGABYTES
# (default 1000), beside awk adding up the same totals.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../../scripts/lib/common.sh"

megabytes=${1:-1000}
need_build_tools
need_packages time mawk
need_jdks 25
build_targets pinwatch safepoint_classes >&2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints the command's seconds and peak kilobytes.
measure() {
  command time -f '%e %M' -o "$work/time" "$@" >/dev/null
  cat "$work/time"
}

echo "| $megabytes MB log | format | MB/s | time against awk's | peak memory |"
echo "| --- | --- | --- | --- | --- |"
for level in info trace; do
  "$JDK25_HOME/bin/java" -Xmx64m -cp "$BUILD/test-classes" \
    "-Xlog:safepoint=$level:file=$work/$level:uptimenanos,tid" safepoints.Pauses >/dev/null
  head -c "${megabytes}MB" <(yes "$(head -c 100000 "$work/$level")") >"$work/large"
  # shellcheck disable=SC2016
  read -r floor _ < <(measure mawk -F 'Total: ' 'NF > 1 { sum += $2 } END { print sum }' "$work/large")
  for format in text html; do
    measure "$BUILD/pinwatch" safepoints "$work/large" --format "$format" |
      mawk -v row="$level | $format" -v size="$megabytes" -v floor="$floor" \
        '{ printf "| %s | %.0f | %.2fx | %.0f MB |\n", row, size / $1, $1 / floor, $2 / 1024 }'
  done
done
