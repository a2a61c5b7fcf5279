#!/usr/bin/env bash
# Builds the agent (build/libpinwatch.so), the command line (build/pinwatch) and the demos.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need_build_tools
need_jdks 25
build_targets pinwatch_agent pinwatch pinlib demos
