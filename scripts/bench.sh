#!/usr/bin/env bash
# bench.sh [NAME [ARGUMENT...]]: runs the benchmark tests/bench/NAME.sh, or all of them, which takes
# most of an hour. Leave the machine otherwise idle.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

mapfile -t names < <(basename -s .sh "$ROOT"/tests/bench/*.sh)
if (($#)); then
  [[ -f $ROOT/tests/bench/$1.sh ]] || die "no benchmark is named $1; there are: ${names[*]}"
  exec "$ROOT/tests/bench/$1.sh" "${@:2}"
fi
for name in "${names[@]}"; do
  printf '\n## %s\n\n' "$name"
  "$ROOT/tests/bench/$name.sh"
done
