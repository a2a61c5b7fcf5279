#!/usr/bin/env bash
# Builds everything and runs the tests. --full adds those that need a browser, a server, Maven or
# an emulator. Further arguments go to ctest, such as -R NativeCall.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

selection=(--label-exclude full)
need_build_tools
need_packages libxerial-sqlite-jdbc-java curl libxml2-utils
if [[ ${1:-} == --full ]]; then
  shift
  selection=()
  need_packages chromium fonts-dejavu-core maven bubblewrap prometheus wrk g++-aarch64-linux-gnu qemu-user
fi
need_jdks 17 21 24 25
build_targets all
exec ctest --test-dir "$BUILD" --output-on-failure --parallel "$(nproc)" "${selection[@]}" "$@"
