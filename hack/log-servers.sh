#!/usr/bin/env bash
# Prints the folder that holds weed (SeaweedFS, an S3 server), prometheus and promtool, and
# installs them in the user's cache the first time. It starts nothing.
set -euo pipefail

seaweedfs=4.18 # The tests name each of this version's listeners.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/plangate
folder=$cache/log-servers

conda() {
  command -v micromamba >/dev/null || { echo "The tests need $2 from conda-forge: install micromamba" >&2; exit 1; }
  rm -rf "$1"
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "$2" >&2
}

# Debian's packages are only unpacked: installing them would start a server on every interface.
debian() {
  command -v apt-get >/dev/null && [[ $EUID == 0 ]] && rm -rf "$1" && mkdir "$1" && cd "$1" &&
    apt-get update --quiet >&2 && unpack prometheus &&
    { [[ -x usr/bin/promtool ]] || unpack promtool; } # Newer releases package it apart.
}

unpack() { apt-get download --quiet "$1" >&2 && dpkg-deb --extract "$1"_*.deb .; }

mkdir -p "$folder"
if command -v flock >/dev/null; then
  exec 9>"$cache/log-servers.lock"
  flock 9
fi

if [[ ! -x $cache/seaweedfs-$seaweedfs/bin/weed ]]; then
  conda "$cache/seaweedfs-$seaweedfs" "seaweedfs=$seaweedfs"
fi
ln -sf "$cache/seaweedfs-$seaweedfs/bin/weed" "$folder/"

if [[ ! -x $folder/prometheus || ! -x $folder/promtool ]]; then
  if debian "$cache/prometheus"; then
    from=$cache/prometheus/usr/bin
  else
    conda "$cache/prometheus" prometheus
    from=$cache/prometheus/bin
  fi
  ln -sf "$from/prometheus" "$from/promtool" "$folder/"
fi
echo "$folder"
