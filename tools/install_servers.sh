#!/usr/bin/env bash
# Puts MinIO and Nomad, which Debian lacks, in build/servers/bin. Without them, what needs them is skipped.
set -uo pipefail
servers="$(cd "$(dirname "$0")/.." && pwd)/build/servers"
[[ -x $servers/bin/minio && -x $servers/bin/nomad ]] && exit 0
if ! command -v micromamba >/dev/null || ! micromamba create --yes --quiet --prefix "$servers" --override-channels --channel conda-forge minio-server nomad; then
  echo "MinIO and Nomad could not be installed, which takes micromamba. Unless they are on PATH, their checks are skipped." >&2
fi
