# shellcheck shell=bash
# Sourced by the scripts that run Maven.
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# maven JDK_HOME ARGUMENT...
maven() {
  local home=$1 options="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
  shift
  # A JDK from outside the distribution does not know the certificates that the system trusts.
  if [[ -f /etc/ssl/certs/java/cacerts ]]; then
    options+=" -Djavax.net.ssl.trustStore=/etc/ssl/certs/java/cacerts"
  fi
  JAVA_HOME=$home MAVEN_OPTS="$options ${MAVEN_OPTS:-}" mvn --batch-mode --quiet "$@"
}

# Like `maven`, but in a repository of pinwatch's own that holds this checkout's jars, freshly built,
# for this one call. Downloads stay there; no jar of ours outlives the call.
maven_with_jars() (
  local home=$1 repository=$CACHE/maven
  shift
  mkdir -p "$repository"
  exec 9>"$repository.lock"
  flock 9
  sources=$(mktemp -d)
  trap 'rm -rf "$sources" "$repository/pinwatch"' EXIT
  rm -rf "$repository/pinwatch"
  copy_maven_project "$ROOT/java" "$sources"
  maven "$home" "-Dmaven.repo.local=$repository" -f "$sources" "-Dagent.directory=$BUILD" \
    -Dmaven.test.skip install
  maven "$home" "-Dmaven.repo.local=$repository" "-Dagent.directory=$BUILD" "$@"
)

# copy_maven_project FROM TO, without what earlier builds left in it.
copy_maven_project() {
  mkdir -p "$2"
  tar -C "$1" --exclude=target -c . | tar -C "$2" -x
}
