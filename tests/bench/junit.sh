#!/usr/bin/env bash
# What @ShouldNotPin adds to a test, beside a JFR recording stream that watches for the same.
set -euo pipefail
# shellcheck source=scripts/lib/maven.sh
source "$(dirname "$0")/../../scripts/lib/maven.sh"

need_build_tools
need_packages maven
need_jdks 25
build_targets pinwatch_agent >&2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
copy_maven_project "$ROOT/java" "$work"
maven_with_jars "$JDK25_HOME" -f "$work/junit" test -Dtest=OverheadBench | grep -Eo '(\||\[ERROR).*'
