#!/usr/bin/env bash
# Builds the shop, and runs it under load with the agent and JFR, before and after the fix. Prints
# the latency of /ping, and leaves the logs and recordings in FOLDER.
#
#   run.sh [FOLDER [SECONDS [JDK...]]]
set -euo pipefail
# shellcheck source=scripts/lib/maven.sh
source "$(dirname "$0")/../../scripts/lib/maven.sh"

folder=$(realpath -m "${1:-$BUILD/shop}")
seconds=${2:-15}
jdks=("${@:3}")
((${#jdks[@]})) || jdks=(21 25)

need_packages maven wrk curl
need_jdks "${jdks[@]}"
[[ -f $BUILD/libpinwatch.so ]] || "$ROOT/scripts/build.sh" >&2
work=$(mktemp -d)
# shellcheck disable=SC2046
trap 'kill -9 $(jobs -p) 2>/dev/null || true; rm -rf "$work"' EXIT

# Prints the service's address once its log gives the port.
await_start() {
  local pid=$1 log=$2 port
  for _ in {1..600}; do
    port=$(sed -n 's/.*Tomcat started on port \([0-9]*\).*/\1/p' "$log")
    [[ -z $port ]] || break
    kill -0 "$pid" 2>/dev/null || break
    sleep 0.2
  done
  [[ -n $port ]] || die "the shop did not start: $(tail -20 "$log")"
  echo "http://127.0.0.1:$port"
}

# Prints the median and the 99th percentile of /ping, in microseconds, while the rest is loaded.
load() {
  local url=$1 duration=$2 path loads=()
  for path in bestseller archive stock; do
    wrk -t1 -c2 "-d${duration}s" --timeout 30s "$url/$path" >"$work/$path.wrk" &
    loads+=($!)
  done
  wrk -t1 -c1 "-d${duration}s" --timeout 30s -s "$ROOT/examples/spring-boot/ping.lua" "$url/ping" | tail -1
  wait "${loads[@]}"
  ! grep 'Non-2xx' "$work"/*.wrk >&2 || die "requests failed"
}

# Leaves NAME.{jsonl,log,jfr,out,latency} in the folder.
run_shop() {
  local home=$1 name=$folder/$2 offload=$3 pid url
  rm -f "$name".{jsonl,log,jfr}
  : >"$name.out"
  "$home/bin/java" "-agentpath:$BUILD/libpinwatch.so=file=$name.jsonl,file=$name.log" \
    "-XX:StartFlightRecording:filename=$name.jfr" -Djdk.virtualThreadScheduler.parallelism=2 \
    "-Djava.io.tmpdir=$work" -jar "$folder/shop.jar" --server.port=0 "--shop.data=$work/$2" \
    "--shop.offload=$offload" >"$name.out" 2>&1 &
  pid=$!
  url=$(await_start "$pid" "$name.out")
  curl -sSf --max-time 60 "$url/{ping,bestseller,archive,stock}" >/dev/null
  load "$url" "$seconds" >"$name.latency"
  kill "$pid"
  wait "$pid" || true
}

home=JDK${jdks[0]}_HOME
copy_maven_project "$ROOT/examples/spring-boot" "$work/project"
maven_with_jars "${!home}" -f "$work/project" -Dmaven.test.skip package >&2
mkdir -p "$folder"
cp "$work/project/target/shop.jar" "$folder"

echo '| JDK | /ping | before | after | ratio |'
echo '| --- | --- | --- | --- | --- |'
for jdk in "${jdks[@]}"; do
  home=JDK${jdk}_HOME
  run_shop "${!home}" "before-$jdk" false
  run_shop "${!home}" "after-$jdk" true
  paste "$folder"/{before,after}-"$jdk".latency | awk -v jdk="$jdk" '
    function row(name, before, after) {
      printf "| %s | %s | %.1f ms | %.1f ms | %.0fx |\n", jdk, name, before / 1000, after / 1000,
        before / (after ? after : 1)
    }
    { row("median", $1, $3); row("p99", $2, $4) }'
done
