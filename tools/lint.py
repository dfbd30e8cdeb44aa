#!/usr/bin/env python3
"""Runs clang-format and clang-tidy on all C and C++ code, or on the files and folders given.

clang-tidy skips a file that passed before with the same text, headers, flags and configuration. Most of its
time goes to the standard headers, so it is given several files of one target as one.
"""

import argparse
import bisect
import concurrent.futures
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
import windows

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "files"
CODE_FOLDERS = ["include", "src", "tests", "bench", "examples"]
INCLUDE_ROOTS = [ROOT / "include", ROOT / "src", ROOT / "tests"]
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "galley" / "lint"
BATCH_SIZE = 16
INCLUDE = re.compile(rb'^#(?:include|define GALLEY_LANES_BODY) ["<]([^">]+)[">]', re.MULTILINE)


def find_code(places):
    for place in places:
        files = [place] if place.is_file() else sorted(place.rglob("*"))
        yield from (f for f in files if f.suffix in (".h", ".c", ".cpp") and "node_modules" not in f.parts)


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


def marker_of(file, flags, configuration):
    digest = hashlib.sha256(configuration + " ".join(flags).replace(str(ROOT), "").encode())
    for part in with_includes(file):
        digest.update(hashlib.sha256(part.read_bytes()).digest())
    return PASSED / digest.hexdigest()


def flags_of(entry):
    words = shlex.split(entry["command"])
    return tuple(words[1 : words.index("-o")])


def windows_flags(flags):
    """No target here builds src/platform/win32, so it takes its layer's flags and mingw-w64's standard library."""
    search = subprocess.run([windows.COMPILER, "-xc++", "-E", "-v", os.devnull], capture_output=True, text=True, check=True)
    folders = [f"-isystem{folder}" for folder in re.findall(r"^ (/\S+/c\+\+\S*)$", search.stderr, re.MULTILINE)]
    layer = [flag for flag in flags[ROOT / "src/platform/disk_path.cpp"] if flag != "-fPIC"]
    return (*layer, f"--target={windows.TARGET}", *windows.DEFINITIONS, *folders)


def tidy(files, flags):
    """Returns what clang-tidy finds wrong, and the files that passed."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=BUILD) as batch:
        # Joined as text, since some checks look only at the main file.
        starts, line = [], 1
        for file in files:
            starts.append(line)
            batch.write(file.read_text())
            line += file.read_text().count("\n")
        batch.flush()
        folders = [f"-iquote{folder}" for folder in dict.fromkeys(file.parent for file in files)]
        run = subprocess.run(["clang-tidy", "--quiet", batch.name if len(files) > 1 else files[0], "--", *flags, *folders, "-w"],
                             capture_output=True, text=True, check=False)
    if run.returncode == 0:
        return "", files
    if len(files) == 1:
        return run.stdout or run.stderr or f"{files[0]}: clang-tidy ended with {run.returncode}\n", []
    if "clang-diagnostic-error" in run.stdout or not run.stdout:
        # Their private names may clash.
        halves = [tidy(half, flags) for half in (files[: len(files) // 2], files[len(files) // 2 :])]
        return halves[0][0] + halves[1][0], halves[0][1] + halves[1][1]

    def place(match):
        index = bisect.bisect(starts, int(match[1])) - 1
        return f"{files[index]}:{int(match[1]) - starts[index] + 1}"

    findings = re.sub(re.escape(batch.name) + r":(\d+)", place, run.stdout)
    blamed = {Path(name).resolve() for name in re.findall(r"^(/[^:]+):\d+", findings, re.MULTILINE)}
    return findings, [file for file in files if blamed and blamed.isdisjoint(with_includes(file))]


def batches_of(files, flags):
    groups = {}
    for file in files:
        # Highway includes such a file again, by its name, for each instruction set.
        groups.setdefault((flags[file], b"foreach_target.h" in file.read_bytes() and file), []).append(file)
    return [group[at : at + BATCH_SIZE] for group in groups.values() for at in range(0, len(group), BATCH_SIZE)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fix", action="store_true", help="reformat files instead of checking their format")
    parser.add_argument("paths", nargs="*", type=Path)
    arguments = parser.parse_args()
    files = list(find_code([p.resolve() for p in arguments.paths] or [ROOT / f for f in CODE_FOLDERS]))

    mode = ["-i"] if arguments.fix else ["--dry-run", "--Werror"]
    failed = subprocess.run(["clang-format", *mode, *files], check=False).returncode != 0

    flags = {Path(e["file"]): flags_of(e) for e in json.loads((BUILD / "compile_commands.json").read_text())}
    flags |= dict.fromkeys((ROOT / "src/platform/win32").glob("*.cpp"), windows_flags(flags))
    version = subprocess.run(["clang-tidy", "--version"], capture_output=True, check=True).stdout
    configuration = version + (ROOT / ".clang-tidy").read_bytes()
    PASSED.mkdir(parents=True, exist_ok=True)

    sources = [f for f in files if f.suffix != ".h"]
    for file in sources:
        if file not in flags:
            print(f"{file}: no CMake target builds this file")
            failed = True
    markers = {f: marker_of(f, flags[f], configuration) for f in sources if f in flags}
    batches = batches_of([f for f, marker in markers.items() if not marker.exists()], flags)
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        for findings, passed in pool.map(lambda batch: tidy(batch, flags[batch[0]]), batches):
            print(findings, end="", flush=True)
            failed |= bool(findings)
            for file in passed:
                markers[file].touch()
    print(f"lint: {len(files)} files, {'with findings' if failed else 'clean'}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
