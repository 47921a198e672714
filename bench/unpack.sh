#!/usr/bin/env bash
# Unpacks Debian's nginx, wget2 and the corpora into the folder given. It installs nothing and needs no root.
set -euo pipefail
mkdir -p "$1/debs" "$1/apt/lists/partial" "$1/apt/cache"
cd "$1/debs"

apt=(-qq -o "Dir::State::Lists=$1/apt/lists" -o "Dir::Cache=$1/apt/cache" -o "APT::Sandbox::User=$(id -un)")
apt-get "${apt[@]}" update
libwget=$(apt-cache "${apt[@]:1}" depends wget2 | grep -o 'libwget[^ ]*' | head -n 1)
packages=(nginx wget2 "$libwget" time openjdk-17-doc postgresql-doc-15 python3.11-doc sqlite3-doc)
for library in $(apt-cache "${apt[@]:1}" depends -i nginx wget2 "$libwget" | awk '/Depends: lib/ { print $2 }' | sort -u); do
  dpkg -s "$library" >/dev/null 2>&1 || packages+=("$library")
done
apt-get "${apt[@]}" download "${packages[@]}"
for deb in *.deb; do dpkg-deb -x "$deb" "$1/root"; done
touch "$1/unpacked"
