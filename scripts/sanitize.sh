#!/usr/bin/env bash
# Runs the unit tests under ASan and UBSan, and the agent's, which have the threads, under TSan.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need_sanitizers
build_preset asan unit_tests
ctest --test-dir "$ROOT/build-asan" --label-regex unit --output-on-failure --parallel "$(nproc)"
build_preset tsan agent_unit_tests
TSAN_OPTIONS="halt_on_error=1 suppressions='$ROOT/tests/unit/tsan.supp'" \
  "$ROOT/build-tsan/tests/agent_unit_tests" --gtest_brief=1
