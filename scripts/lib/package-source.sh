#!/usr/bin/env bash
# Prints the folder that holds the named source package, fetching it with apt the first time.
# Apt gets lists of its own, so this needs no privileges and leaves the system's set-up alone.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/common.sh"

package=$1
destination=$CACHE/$package
if [[ ! -d $destination ]]; then
  command -v apt-get >/dev/null || die "$package's source cannot be fetched without apt"
  say "fetching $package's source package into $destination"
  mkdir -p "$CACHE"
  work=$(mktemp -d "$CACHE/fetch.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work"/{parts,lists/partial,cache,source}
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -f $list ]] || continue
    sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"$work/parts/${list##*/}"
  done
  apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/parts"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
  # Third-party repositories often have no sources; only the download below has to succeed.
  "${apt[@]}" update >/dev/null 2>&1 || true
  (cd "$work" && "${apt[@]}" source --download-only "$package" >&2)
  # Upstream's archive, without the distribution's patches.
  tar -xf "$work/$package"_*.orig.tar.*z -C "$work/source" --strip-components=1
  mv -T "$work/source" "$destination"
fi
echo "$destination"
