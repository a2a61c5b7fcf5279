#!/usr/bin/env bash
# Writes every file in output/ from real runs, or those whose numbers are given: run-all.sh 02 05
# shellcheck disable=SC2016  # Commands are quoted so that the files show them unexpanded.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need_build_tools
need_packages jq
need_jdks 21 25
build_targets pinwatch_agent pinwatch pinlib demos case_classes ffm_classes_21 ffm_classes_22 \
  hang_classes

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s "$BUILD" "$scratch/build"
cd "$scratch"
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS

export FLAGS='--enable-native-access=ALL-UNNAMED -Djava.library.path=build'
FLAGS+=' -Djdk.virtualThreadScheduler.parallelism=2'
export DEMO="$FLAGS -cp build/classes"
cases_flags() {
  echo "$FLAGS --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED" \
    "-cp build/classes:build/test-classes:build/test-classes-$1"
}
CASES21="$(cases_flags 21) --enable-preview"
CASES25=$(cases_flags 22)
export CASES21 CASES25 AGENT=-agentpath:build/libpinwatch.so OLD_FLAG=-Djdk.tracePinnedThreads=full

# title TEXT VARIABLE...: opens a file, with the variables that its commands use.
title() {
  echo "# $1"
  local name
  for name in "${@:2}"; do echo "$name='${!name}'"; done
}

note() { printf '\n# %s\n' "$*"; }

# Prints a command and then what it prints.
show() {
  echo "\$ $1"
  timeout 300 bash -o pipefail -c "$1" 2>&1
}

# start COMMAND TEXT: leaves a JVM running as $PID, once it has printed TEXT.
start() {
  echo "\$ $1 &"
  : >started.log
  bash -c "exec $1" >>started.log 2>&1 &
  export PID=$!
  trap 'kill "$PID" 2>/dev/null || true' EXIT
  timeout 60 bash -c 'until grep -q "$0" started.log; do sleep 0.1; done' "$2"
}

stop() {
  kill "$PID"
  wait "$PID" || true
  trap - EXIT
}

# Runs a demo on both JDKs, under the old flag and under the agent.
flag_and_agent() {
  local jdk
  for jdk in 21 25; do
    note "JDK $jdk: the JDK's own view"
    show "\$JDK${jdk}_HOME/bin/java \$OLD_FLAG \$DEMO pinwatch.demo.$1"
    note "JDK $jdk: pinwatch"
    show "\$JDK${jdk}_HOME/bin/java \$AGENT \$DEMO pinwatch.demo.$1"
  done
}

# Runs a demo in each of the named modes, bare and under the agent.
each_mode() {
  local mode
  for mode in "${@:2}"; do
    note "$mode: the JDK's own view"
    show "\$JDK25_HOME/bin/java \$OLD_FLAG \$DEMO pinwatch.demo.$1 $mode"
    note "$mode: pinwatch, without the stacks"
    show "\$JDK25_HOME/bin/java \$AGENT=live=1m \$DEMO pinwatch.demo.$1 $mode 2>&1 | grep -vP '^\\t'"
  done
}

01-monitor-pinning() {
  title "synchronized and sleep: pinned on JDK 21, not on 25" OLD_FLAG AGENT DEMO
  flag_and_agent MonitorPinningDemo
}

02-native-pinning() {
  title "A sleep under a native frame pins on both JDKs; the old flag tells only on 21" \
    OLD_FLAG AGENT DEMO
  flag_and_agent NativePinningDemo
}

03-jfr-event() {
  title "JFR's event for the native pin, and pinwatch's record of the same run" AGENT DEMO
  note "JDK 25, with both"
  show '$JDK25_HOME/bin/java -XX:StartFlightRecording:filename=pin.jfr -Xlog:jfr+startup=off \
    $AGENT=file=pin.log $DEMO pinwatch.demo.NativePinningDemo'
  note "The JDK's own view"
  show '$JDK25_HOME/bin/jfr print --events jdk.VirtualThreadPinned --stack-depth 12 pin.jfr'
  note pinwatch
  show 'cat pin.log'
}

04-thread-dump() {
  title "A pinned and an unmounted thread, side by side in mid-pin" DEMO
  start '$JDK25_HOME/bin/java $DEMO pinwatch.demo.ThreadDumpPinnedDemo' 'Both threads'
  note "The JDK's own view: only the pinned thread has a carrier"
  show '$JDK25_HOME/bin/jcmd $PID Thread.dump_to_file -format=json threads.json'
  show "jq '.threadDump.threadContainers[].threads[] | select(.virtual)' threads.json"
  note "pinwatch, with the platform threads left out"
  show "build/pinwatch dump \$PID | awk -v RS= -v ORS='\\n\\n' '/virtual/'"
  show 'build/pinwatch why $PID'
  stop
}

05-throughput() {
  title "Four threads block for 1 s each on two carriers, through JNI and without" \
    OLD_FLAG AGENT DEMO
  each_mode PinningThroughputDemo native plain
}

06-bounded-executor() {
  title "Unrelated work beside two native calls, made directly and through pinwatch-offload" \
    OLD_FLAG AGENT DEMO
  each_mode BoundedNativeCallDemo direct offload
}

07-every-reason() {
  export REASONS='callback-sleep jni-block class-init class-load file-read critical-section'
  title "One pin of each reason, from tests/java/pins" OLD_FLAG AGENT CASES21 CASES25 REASONS
  note "JDK 25: the JDK's own view"
  show '$JDK25_HOME/bin/java $OLD_FLAG $CASES25 cases.Cases $REASONS'
  note "JDK 25: pinwatch"
  show '$JDK25_HOME/bin/java $AGENT=threshold=100ms $CASES25 cases.Cases $REASONS'
  note "The seventh reason, monitor, ended with JDK 24. On 21:"
  show '$JDK21_HOME/bin/java $AGENT=threshold=100ms $CASES21 cases.Cases monitor-sleep'
}

# cells JDK CASE: what the old flag, JFR and pinwatch said of the thread that bears the case's name.
cells() {
  local flag=- jfr=- reason
  if grep -qF ",$2]" "flag$1.txt"; then flag=yes; fi
  if grep -qxF "$2" "jfr$1.txt"; then jfr=yes; fi
  reason=$(jq -rs --arg name "$2" 'map(select(.type == "pin" and .thread.name == $name))
    | max_by(.duration_ns).reason // "-"' "pins$1.jsonl")
  printf ' %-7s | %-6s | %-12s |' "$flag" "$jfr" "$reason"
}

08-who-sees-what() {
  title "Each kind of pin against the old flag, JFR's pin event and pinwatch" \
    OLD_FLAG AGENT CASES21 CASES25
  local jdk name
  for jdk in 21 25; do
    note "JDK $jdk"
    show "\$JDK${jdk}_HOME/bin/java \$OLD_FLAG \$CASES$jdk cases.Cases all >flag$jdk.txt"
    show "\$JDK${jdk}_HOME/bin/java -XX:StartFlightRecording:filename=$jdk.jfr -Xlog:jfr+startup=off \\
    \$AGENT=file=pins$jdk.jsonl \$CASES$jdk cases.Cases all"
    show "\$JDK${jdk}_HOME/bin/jfr print --json --events jdk.VirtualThreadPinned $jdk.jfr |
    jq -r '.recording.events[].values.eventThread.javaName' >jfr$jdk.txt"
  done
  note 'Each case lasts 300 ms; "-" means no report. On 25 the monitor cases do not pin.'
  printf '| %-22s |' case
  printf ' %-7s | %-6s | %-12s |' {"flag ","JFR ","pinwatch "}21 {"flag ","JFR ","pinwatch "}25
  printf '\n| ---------------------- |%s\n' "$(printf ' ------- | ------ | ------------ |%.0s' 21 25)"
  for name in $(bash -c '$JDK25_HOME/bin/java $CASES25 cases.Cases list'); do
    printf '| %-22s |%s%s\n' "$name" "$(cells 21 "$name")" "$(cells 25 "$name")"
  done
}

09-deadlock() {
  export HANGS="$FLAGS -cp build/classes:build/test-classes"
  title "A JVM that hangs on a lock that is free, and never had the agent" HANGS
  start '$JDK25_HOME/bin/java $HANGS hangs.Hangs free-lock-initialiser' ready
  note "The JDK's own view: how many deadlocks it finds"
  show '$JDK25_HOME/bin/jcmd $PID Thread.print | { grep -c "Found .* deadlock" || true; }'
  note pinwatch
  show 'build/pinwatch why $PID'
  stop
}

10-compare() {
  title "What JFR and pinwatch each saw in one run" AGENT CASES25
  show '$JDK25_HOME/bin/java -XX:StartFlightRecording:filename=run.jfr -Xlog:jfr+startup=off \
    $AGENT=file=run.jsonl $CASES25 cases.Cases \
    callback-sleep class-init jni-block ffm-downcall file-read class-init-wait'
  show 'build/pinwatch compare run.jsonl run.jfr'
}

# Gives this machine's folders the names that the commands use.
without_machine_paths() {
  local text
  text=$(cat)
  text=${text//"$JDK21_HOME"/\$JDK21_HOME}
  text=${text//"$JDK25_HOME"/\$JDK25_HOME}
  text=${text//"$scratch/"/}
  text=${text//"$ROOT/"/}
  sed -E 's|/tmp/cases[0-9]+/||g' <<<"$text"
}

mkdir -p "$ROOT/output"
for page in $(compgen -A function | grep -E '^[0-9]{2}-'); do
  [[ $# == 0 || " $* " == *" ${page%%-*} "* ]] || continue
  say "writing output/$page.txt"
  # Not in a condition, where a failing command would no longer end the page.
  ("$page") >page.txt &
  wait $! || die "output/$page.txt is unchanged, because a command failed: $(tail -n 20 page.txt)"
  without_machine_paths <page.txt >"$ROOT/output/$page.txt"
done
