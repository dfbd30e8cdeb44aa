#!/usr/bin/env bash
# Runs a command in a network namespace with only loopback, so that the servers which it starts can reach nothing
# else. Where namespaces are not allowed, runs it as it is.
set -euo pipefail
export PATH="$PATH:/usr/sbin:/sbin" no_proxy='*'
for flags in -n -rn; do
  if unshare "$flags" ip link set lo up 2>/dev/null; then
    exec unshare "$flags" sh -c 'ip link set lo up && exec "$@"' sh "$@"
  fi
done
echo "No network namespace can be made, so this runs on the machine's own loopback." >&2
exec "$@"
