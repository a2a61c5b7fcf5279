#!/usr/bin/env bash
# Prints the home of a JDK of the given feature release, or nothing if the machine has none.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/common.sh"

release=$1
variable=JDK${release}_HOME

is_wanted_jdk() {
  [[ -x $1/bin/javac ]] && grep -Eqs "^JAVA_VERSION=\"${release}[.\"-]" "$1/release"
}

if [[ -n ${!variable:-} ]]; then
  is_wanted_jdk "${!variable}" || die "$variable is ${!variable}, which is not a JDK $release"
  echo "${!variable}"
  exit
fi
for home in "${JAVA_HOME:-}" /usr/lib/jvm/* "$HOME"/.sdkman/candidates/java/* \
  "$CACHE/jdk$release/lib/jvm"; do
  if is_wanted_jdk "$home"; then
    echo "$home"
    exit
  fi
done
