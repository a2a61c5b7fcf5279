#!/usr/bin/env bash
# fuzz.sh [SECONDS [NAME...]]: runs each fuzzer in tests/fuzz, or the named ones, for that long.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

seconds=${1:-5}
names=("${@:2}")
((${#names[@]})) || mapfile -t names < <(basename -s _fuzz.cc "$ROOT"/tests/fuzz/*_fuzz.cc)

need_sanitizers
build_preset asan fuzzers
for name in "${names[@]}"; do
  corpus=$ROOT/build-asan/corpus/$name
  mkdir -p "$corpus"
  if ! "$ROOT/build-asan/${name}_fuzz" -max_total_time="$seconds" -timeout=20 -seed=1 \
    -artifact_prefix="$corpus-" "$corpus" "$ROOT/tests/fuzz/seeds/$name" 2>"$corpus.log"; then
    tail -n 60 "$corpus.log"
    exit 1
  fi
  echo "$name: $(tail -n 1 "$corpus.log")"
done
