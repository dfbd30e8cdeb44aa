#!/usr/bin/env python3
"""Runs flake8 on the project's Python files, and mypy on those outside tests/.

The files that unchecked_python.txt lists are left out of both.
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CODE_FOLDERS = ["bench", "examples", "src", "tests", "tools"]
FLAKE8 = ["flake8", "--max-line-length=120"]
MYPY = ["mypy", "--disallow-untyped-defs", "--follow-imports=silent", "--no-error-summary", "--cache-dir=build/mypy"]


def checked_files() -> list[str]:
    unchecked = set((ROOT / "tools/unchecked_python.txt").read_text().splitlines())
    found = (file.relative_to(ROOT).as_posix() for folder in CODE_FOLDERS for file in (ROOT / folder).rglob("*.py"))
    return sorted(set(found) - unchecked)


def main() -> int:
    files = checked_files()
    sources = [file for file in files if not file.startswith("tests/")]
    runs = [subprocess.run(command, cwd=ROOT, check=False) for command in (FLAKE8 + files, MYPY + sources)]
    failed = any(run.returncode != 0 for run in runs)
    print(f"lint: {len(files)} Python files, {'with findings' if failed else 'clean'}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
