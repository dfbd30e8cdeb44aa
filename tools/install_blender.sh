#!/usr/bin/env bash
# Makes build/blender/blender, which runs Debian 13's Blender 4.3 on any release of Debian. Without it, the checks
# that need Blender 4 are skipped. An argument names another folder than build/blender.
#
# A private apt downloads the packages from the mirror that this machine already uses. They are unpacked and not
# installed, and the program is started by their own dynamic loader, so this needs neither root nor a chroot.
set -euo pipefail
folder=${1:-"$(cd "$(dirname "$0")/.." && pwd)/build/blender"}
[[ -x $folder/blender ]] && exit 0
trap 'echo "The Blender of Debian 13 could not be set up, so its checks are skipped." >&2; exit 0' ERR

# shellcheck disable=SC2016  # The fields are apt's, not the shell's.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
[[ -n $mirror ]]
apt=$folder/apt
rm -rf "$folder/root"
mkdir -p "$apt"/{lists/partial,archives/partial,empty} "$folder/root"
touch "$apt/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$apt/sources.list"
options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o "Dir::Etc::SourceParts=$apt/empty"
  -o "Dir::State=$apt" -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt" -o "APT::Sandbox::User=$(id -un)"
  -o Acquire::Languages=none -o Acquire::Retries=3 -o APT::Update::Error-Mode=any)
echo "Downloading the Blender of Debian 13" >&2
apt-get "${options[@]}" update
apt-get "${options[@]}" install --download-only --no-install-recommends --yes blender python3-numpy
for package in "$apt"/archives/*.deb; do dpkg-deb --extract "$package" "$folder/root"; done

cat >"$folder/blender.new" <<'END'
#!/bin/sh
usr=$(dirname "$(readlink -f "$0")")/root/usr
for loader in "$usr"/lib/*-linux-gnu/ld-linux*; do libraries=${loader%/*}; done
export PYTHONHOME="$usr" BLENDER_SYSTEM_RESOURCES="$usr/share/blender"
exec "$loader" --inhibit-cache --library-path "$libraries:$libraries/blas:$libraries/lapack:$libraries/pulseaudio:$usr/lib" \
  "$usr/bin/blender" --python-use-system-env "$@"
END
chmod +x "$folder/blender.new"
"$folder/blender.new" --version >/dev/null
mv "$folder/blender.new" "$folder/blender"
rm -rf "$apt"
