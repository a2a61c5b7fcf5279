#!/usr/bin/env bash
# Builds only the demos' JNI library, build/libpinlib.so.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need_build_tools
need_jdks 25
build_targets pinlib
