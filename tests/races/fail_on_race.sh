#!/usr/bin/env bash
# Runs a command, and fails if ThreadSanitizer reports anything in any process that the command starts.
#
# The acceptance tests discard what `galley watch` prints, and often end it with SIGKILL. So neither its output nor its
# exit code shows a race. Instead, each process writes its reports to a file in a folder that is checked afterwards.
set -euo pipefail
reports=$(mktemp -d)
trap 'rm -rf "$reports"' EXIT

status=0
TSAN_OPTIONS="${TSAN_OPTIONS:-} log_path='$reports/report'" "$@" || status=$?
if [[ -n $(ls -A "$reports") ]]; then
  cat "$reports"/* >&2
  echo "ThreadSanitizer made the reports above." >&2
  exit 1
fi
exit $status
