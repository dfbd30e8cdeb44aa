#!/usr/bin/env python3
"""Runs clang-format and clang-tidy on all C++ code, or on the files and folders given.

clang-tidy skips a file that passed before with the same text, headers, flags and configuration.
"""

import argparse
import concurrent.futures
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "release"
CODE_FOLDERS = ["include", "src", "tests", "bench", "examples"]
INCLUDE_ROOTS = [ROOT / "include", ROOT / "src", ROOT / "tests"]
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "galley" / "lint"
INCLUDE = re.compile(rb'^#include ["<]([^">]+)[">]', re.MULTILINE)


def find_code(places):
    for place in places:
        files = [place] if place.is_file() else sorted(place.rglob("*"))
        yield from (f for f in files if f.suffix in (".h", ".cpp") and "node_modules" not in f.parts)


@functools.cache
def direct_includes(file):
    names = [name.decode() for name in INCLUDE.findall(file.read_bytes())]
    return [root / name for name in names for root in [file.parent, *INCLUDE_ROOTS] if (root / name).is_file()]


def with_includes(file):
    seen, pending = set(), [file]
    while pending:
        current = pending.pop()
        if current not in seen:
            seen.add(current)
            pending += direct_includes(current)
    return sorted(seen)


def tidy(file, command, configuration):
    """Returns what clang-tidy finds wrong with `file`."""
    digest = hashlib.sha256(configuration + command.replace(str(ROOT), "").encode())
    for part in with_includes(file):
        digest.update(hashlib.sha256(part.read_bytes()).digest())
    marker = PASSED / digest.hexdigest()
    if marker.exists():
        return ""
    run = subprocess.run(["clang-tidy", "--quiet", "-p", BUILD, "--extra-arg=-w", file],
                         capture_output=True, text=True, check=False)
    if run.returncode != 0:
        return run.stdout or run.stderr or f"{file}: clang-tidy ended with {run.returncode}\n"
    marker.touch()
    return ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fix", action="store_true", help="reformat files instead of checking their format")
    parser.add_argument("paths", nargs="*", type=Path)
    arguments = parser.parse_args()
    files = list(find_code([p.resolve() for p in arguments.paths] or [ROOT / f for f in CODE_FOLDERS]))

    mode = ["-i"] if arguments.fix else ["--dry-run", "--Werror"]
    failed = subprocess.run(["clang-format", *mode, *files], check=False).returncode != 0

    commands = {Path(e["file"]): e["command"] for e in json.loads((BUILD / "compile_commands.json").read_text())}
    version = subprocess.run(["clang-tidy", "--version"], capture_output=True, check=True).stdout
    configuration = version + (ROOT / ".clang-tidy").read_bytes()
    PASSED.mkdir(parents=True, exist_ok=True)

    def check(file):
        if file not in commands:
            return f"{file}: no CMake target builds this file\n"
        return tidy(file, commands[file], configuration)

    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        for findings in pool.map(check, [f for f in files if f.suffix == ".cpp"]):
            print(findings, end="", flush=True)
            failed |= bool(findings)
    print(f"lint: {len(files)} files, {'with findings' if failed else 'clean'}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
