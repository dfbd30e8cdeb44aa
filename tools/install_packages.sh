#!/usr/bin/env bash
# Installs what packages.txt lists and this machine lacks; with --full or --fuzz, that section too. Without apt,
# says what is missing.
set -euo pipefail

wanted=()
section=
while read -r package command; do
  [[ $package == --* ]] && section=$package
  [[ -z $package || $package == [#-]* || -n $section && $section != "${1:-}" ]] && continue
  [[ -n $command ]] && command -v "$command" >/dev/null && continue
  wanted+=("$package")
done <"$(dirname "$0")/packages.txt"

if ! command -v apt-get >/dev/null; then
  missing=()
  for tool in c++ cmake ninja pkg-config python3; do
    command -v "$tool" >/dev/null || missing+=("$tool")
  done
  echo "This is not Debian, so nothing is installed for you. CMake names any library that it cannot find;" >&2
  echo "tools/packages.txt lists them all." >&2
  ((${#missing[@]} == 0)) && exit 0
  echo "Missing programs: ${missing[*]}" >&2
  exit 1
fi

installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null || true)
missing=()
for package in "${wanted[@]}"; do
  grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
done
((${#missing[@]} == 0)) && exit 0

as_root=()
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Missing packages. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  as_root=(sudo)
fi
echo "Installing: ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
