#!/usr/bin/env bash
# agent.sh [LOAD...]: what the agent costs, beside an empty agent and JFR. The loads are service,
# http, pins, yield, park, jni, idle, start, threads and stacks. JDKS picks the JDKs ("25 21"), and
# LAUNCHES how often each JVM is started anew (3).
set -euo pipefail
# shellcheck source=scripts/lib/maven.sh
source "$(dirname "$0")/../../scripts/lib/maven.sh"

read -ra releases <<<"${JDKS:-25 21}"
need_build_tools
need_packages maven wrk
need_jdks 21 "${releases[@]}"
build_targets pinwatch_agent pinlib floor_agent bench_classes >&2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir classes
jmh=$ROOT/tests/bench/agent/jmh
maven "$JDK21_HOME" -f "$jmh" "-Dmdep.outputFile=$work/jars" \
  org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath >&2
classes=$BUILD/classes:$BUILD/bench-classes:$work/classes:$(cat jars)
"$JDK21_HOME/bin/javac" -proc:full -Xlint:all,-processing -cp "$classes" -d classes "$jmh/Small.java"

for release in "${releases[@]}"; do
  home=JDK${release}_HOME
  "${!home}/bin/java" -XX:TieredStopAtLevel=1 -cp "$classes" "-Dbuild=$BUILD" \
    "-Dlaunches=${LAUNCHES:-3}" bench.Driver "$@"
  echo
done
