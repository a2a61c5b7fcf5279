#!/usr/bin/env bash
# Builds pinwatch-junit, with the agent inside, and pinwatch-offload, and installs them in the local
# Maven repository. Further arguments go to Maven.
set -euo pipefail
# shellcheck source=scripts/lib/maven.sh
source "$(dirname "$0")/lib/maven.sh"

need_build_tools
need_packages maven
need_jdks 25
build_targets pinwatch_agent
maven "$JDK25_HOME" -f "$ROOT/java" -Dmaven.test.skip install "$@"
say "installed pinwatch:pinwatch-junit and pinwatch:pinwatch-offload"
