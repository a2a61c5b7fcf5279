#!/usr/bin/env bash
# soak.sh [MINUTES [JDK]]: churns threads, pins, classes and attaches in one JVM (20 minutes, on 25).
# Fails if the JVM crashes, if its memory grows, or if a pin is neither counted nor dropped.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

minutes=${1:-20}
release=${2:-25}
[[ $minutes =~ ^[1-9][0-9]*$ && $release =~ ^(21|24|25)$ ]] ||
  die "usage: soak.sh [MINUTES [21|24|25]]"
# From the run's second quarter to its last. The JVM's own compilers take some of this.
readonly ALLOWED_GROWTH_KIB=$((16 * 1024))

need_build_tools
need_packages jq
need_jdks "$release"
build_targets pinwatch_agent pinwatch pinlib faultlib fault_classes >&2
home=JDK${release}_HOME

scratch=$(mktemp -d)
cd "$scratch"
# The heap is fixed and touched beforehand, so that growth is native memory.
"${!home}/bin/java" -Xms128m -Xmx128m -XX:+AlwaysPreTouch -Djdk.virtualThreadScheduler.parallelism=4 \
  --enable-native-access=ALL-UNNAMED "-Djava.library.path=$BUILD" \
  "-agentpath:$BUILD/libpinwatch.so=file=0.jsonl" -cp "$BUILD/classes:$BUILD/test-classes" \
  faults.Soak >made 2>errors &
jvm=$!
trap 'kill -KILL "$jvm" 2>/dev/null || true' EXIT

fail() {
  say "$*; the logs are in $scratch"
  exit 1
}

ask() { "$BUILD/pinwatch" "$1" "$jvm" "${@:2}" >answer 2>&1 || fail "$1 failed: $(cat answer)"; }

await() { timeout 60 sh -c "until $1; do sleep 0.02; done" || fail "the JVM hangs or has ended"; }

# Adds a finished log's counted and dropped pins to the totals, and removes it.
counted=0 dropped=0
tally() {
  local figures
  figures=$(jq -r 'select(.final) | [([.sites[] | select(.reason == "native-frame"
    and .caller.method == "countedPin") | .count] | add // 0), .dropped] | @tsv' "$1")
  [[ -n $figures ]] || fail "$1 has no last summary"
  counted=$((counted + ${figures%$'\t'*}))
  dropped=$((dropped + ${figures#*$'\t'}))
  rm "$1"
}

watches=0
end=$((SECONDS + minutes * 60))
while ((SECONDS < end)); do
  sleep 1
  ask why
  ask dump
  sleep 1
  # No counted pin is made while nobody watches; the rest of the load goes on.
  touch pause
  await '[ -e paused ]'
  ask detach
  tally "$watches.jsonl"
  ask attach --file "$((++watches)).jsonl"
  rm pause
  await '[ ! -e paused ]'
  awk '/^VmRSS/ { print $2 }' "/proc/$jvm/status" >>memory
done
touch stop
await "! grep -qs '^State:.[^Z]' /proc/$jvm/status"
wait "$jvm" || fail "the JVM ended with status $?"
trap - EXIT
tally "$watches.jsonl"

# The median of the samples in the given quarter of the run, in KiB.
memory_in() {
  split --number="l/$1/4" memory | sort -n | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'
}
made=$(cat made)
early=$(memory_in 2)
late=$(memory_in 4)
cat <<TABLE
| JDK | minutes | attaches | pins made | counted | dropped | MiB, second quarter | MiB, last quarter |
| --- | --- | --- | --- | --- | --- | --- | --- |
| $release | $minutes | $watches | $made | $counted | $dropped | $((early / 1024)) | $((late / 1024)) |
TABLE
# `dropped` also holds what the rest of the load lost, so it bounds the shortfall.
((counted <= made && made <= counted + dropped)) || fail "the pins do not add up"
((late - early <= ALLOWED_GROWTH_KIB)) || fail "memory grew by $((late - early)) KiB"
rm -rf "$scratch"
