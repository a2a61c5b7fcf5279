#!/usr/bin/env bash
# Runs Maven on a copy of a project, with this checkout's jars at hand.
#
#   maven.sh JDK PROJECT COPY ARGUMENT...
set -euo pipefail
# shellcheck source=scripts/lib/maven.sh
source "$(dirname "$0")/../../../scripts/lib/maven.sh"

copy_maven_project "$ROOT/$2" "$3"
maven_with_jars "$("$ROOT/scripts/lib/jdk-home.sh" "$1")" -f "$3" "${@:4}"
