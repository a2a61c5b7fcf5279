#!/usr/bin/env bash
# dump.sh [PLATFORM DEPTH VIRTUAL [ROUNDS]]: `pinwatch dump` beside `jcmd Thread.dump_to_file` on
# JDK 25. Each dump is the first in a new JVM with a fixed, pre-touched heap. Prints medians.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../../scripts/lib/common.sh"

crowd=("${1:-4096}" "${2:-256}" "${3:-100000}")
rounds=${4:-3}

need_build_tools
need_jdks 25
build_targets pinwatch_agent pinwatch hang_classes >&2

scratch=$(mktemp -d)
jvm=
trap '[[ -z $jvm ]] || kill -KILL "$jvm"; rm -rf "$scratch"' EXIT
cd "$scratch"

with_jcmd() { "$JDK25_HOME/bin/jcmd" "$jvm" Thread.dump_to_file -format=json "$scratch/dump.json" >/dev/null; }
with_pinwatch() { "$BUILD/pinwatch" dump "$jvm" --format json >dump.json; }

status_kib() { awk -v name="$1:" '$1 == name { print $2 }' "/proc/$jvm/status"; }

# Appends to the file TOOL: seconds, growth of the JVM's peak in MiB, longest safepoint in ms, and
# the dump's size in MiB.
measure() {
  rm -f dump.json safepoints*
  : >out
  "$JDK25_HOME/bin/java" -Xms1g -Xmx1g -XX:+AlwaysPreTouch -XX:+EnableDynamicAgentLoading \
    -Xlog:safepoint:file=safepoints -cp "$BUILD/test-classes" hangs.Crowd "${crowd[@]}" >>out &
  jvm=$!
  timeout 300 sh -c 'until grep -q ready out; do sleep 0.2; done'
  sleep 3 # Lets the compilers finish.
  local earlier_pauses before start seconds growth pause
  earlier_pauses=$(wc -l <safepoints)
  echo 5 >"/proc/$jvm/clear_refs" # Resets the peak to the present size.
  before=$(status_kib VmRSS)
  start=$(date +%s%N)
  "with_$1"
  seconds=$(($(date +%s%N) - start))e-9
  growth=$(($(status_kib VmHWM) - before))
  pause=$(tail -n "+$((earlier_pauses + 1))" safepoints | sed -nE 's/.*Total: ([0-9]+) ns.*/\1/p' |
    sort -n | tail -n 1)
  awk "BEGIN { print $seconds, $growth / 1024, ${pause:-0} / 1e6, $(wc -c <dump.json) / 2^20 }" >>"$1"
  kill "$jvm"
  wait "$jvm" || true
  jvm=
}

median() { cut -d ' ' -f "$2" "$1" | sort -g | sed -n "$(((rounds + 1) / 2))p"; }

for ((round = 0; round < rounds; round++)); do
  measure jcmd
  measure pinwatch
done

echo "${crowd[0]} platform threads ${crowd[1]} frames deep, and ${crowd[2]} virtual threads:"
echo
echo '| | jcmd | pinwatch | ratio |'
echo '| --- | --- | --- | --- |'
column=0
for figure in 'time, s' "growth of the JVM's peak memory, MiB" 'longest safepoint, ms' 'dump, MiB'; do
  column=$((column + 1))
  awk -v figure="$figure" -v a="$(median jcmd $column)" -v b="$(median pinwatch $column)" 'BEGIN {
    printf "| %s | %.2f | %.2f | %s |\n", figure, a, b, (a > 0 ? sprintf("%.2f", b / a) : "-") }'
done
