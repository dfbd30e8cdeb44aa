#!/usr/bin/env python3
"""Builds and runs the tests whose names contain NAME, ignoring case. `./dev test NAME` calls this.

NAME is compared with the name of each GoogleTest program (mesh_test), each of its tests (GltfImport.MirroredNode), each
file of acceptance tests (acceptance.watch or test_watch), and each test in such a file (Watch.test_polling).

A GoogleTest program can list its tests only once it is built. So the names are read from the sources, and only the
programs that hold a match are built.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

JOBS = str(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count())
UNIT_TEST = re.compile(r"^(?:TYPED_)?TEST(?:_[FP])?\(\s*(\w+),\s*(\w+)\s*\)", re.MULTILINE)
INSTANTIATION = re.compile(r"^INSTANTIATE_TEST_SUITE_P\(\s*(\w+),\s*(\w+)", re.MULTILINE)
CLASS_OR_TEST = re.compile(r"^class (\w+)|^    def (test\w*)", re.MULTILINE)
IMPORT = re.compile(r"^(?:from|import) (\w+)", re.MULTILINE)


@dataclass
class CTestEntry:
    """One test as CTest knows it: a GoogleTest test, or a whole file of acceptance tests."""

    name: str
    command: list[str]
    labels: list[str]
    folder: Path
    environment: dict[str, str]

    def script(self) -> Path:
        return self.folder / f"test_{self.name.removeprefix('acceptance.')}.py"


@dataclass
class Selection:
    targets: set[str] = field(default_factory=set)
    whole_programs: set[str] = field(default_factory=set)  # GoogleTest programs, of which every test runs.
    partial_programs: set[str] = field(default_factory=set)  # Those of which only the matching tests run.
    whole_files: set[str] = field(default_factory=set)  # CTest's names for files of acceptance tests.
    partial_files: list[tuple[CTestEntry, list[str]]] = field(default_factory=list)  # With the tests that match.


def ctest_entries(build: Path, *filters: str) -> list[CTestEntry]:
    listing = subprocess.run(["ctest", "--test-dir", build, "--show-only=json-v1", *filters],
                             capture_output=True, text=True, check=True).stdout
    entries = []
    for test in json.loads(listing[listing.index("{"):])["tests"]:
        properties = {each["name"]: each["value"] for each in test.get("properties", [])}
        environment = dict(each.split("=", 1) for each in properties.get("ENVIRONMENT", []))
        entries.append(CTestEntry(test["name"], test.get("command", []), properties.get("LABELS", []),
                                  Path(properties.get("WORKING_DIRECTORY", build)), environment))
    return entries


def unit_test_names(folder: Path) -> list[str]:
    """The tests in a GoogleTest program's sources. A parameterised test's name lacks its final /parameter."""
    text = "\n".join(file.read_text() for file in folder.glob("*.cpp"))
    tests = UNIT_TEST.findall(text)
    return ([f"{suite}.{test}" for suite, test in tests] +
            [f"{prefix}/{suite}.{test}" for prefix, instantiated in INSTANTIATION.findall(text)
             for suite, test in tests if suite == instantiated])


def acceptance_test_names(script: Path) -> list[str]:
    names, owner = [], ""
    for class_name, test in CLASS_OR_TEST.findall(script.read_text()):
        owner = class_name or owner
        if test:
            names.append(f"{owner}.{test}")
    return names


def targets_used_by(script: Path, programs: list[str]) -> set[str]:
    """galley, and each other program that the script or a module that it imports from its folder names in quotes."""
    texts: dict[Path, str] = {}
    unread = [script]
    while unread:
        file = unread.pop()
        if file.exists() and file not in texts:
            texts[file] = file.read_text()
            unread += [file.with_name(f"{module}.py") for module in IMPORT.findall(texts[file])]
    text = "\n".join(texts.values())
    # BUILD is the whole build folder, which the tests of installing and packaging use.
    whole = {"products"} if re.search(r"\bBUILD\b", text) else set()
    return {"galley"} | whole | {program for program in programs if f'"{program}"' in text}


def select(build: Path, name: str, label: str) -> Selection:
    """Chooses among the acceptance tests that have `label`, and among the unit tests unless that is "slow"."""
    known = json.loads((build / "test_targets.json").read_text())
    selection = Selection()
    for program, folder in known["unit_tests"].items() if label != "slow" else ():
        if name in program.lower():
            selection.whole_programs.add(program)
        elif any(name in test.lower() or f"{test.lower()}/" in name for test in unit_test_names(Path(folder))):
            selection.partial_programs.add(program)
    selection.targets = selection.whole_programs | selection.partial_programs

    for entry in ctest_entries(build, "--label-regex", f"^{label}$"):
        if name in entry.name.lower() or name in entry.script().name.lower():
            selection.whole_files.add(entry.name)
        elif tests := [test for test in acceptance_test_names(entry.script()) if name in test.lower()]:
            selection.partial_files.append((entry, tests))
        else:
            continue
        selection.targets |= targets_used_by(entry.script(), known["programs"])
    return selection


def ctest_numbers(build: Path, name: str, selection: Selection) -> list[int]:
    """The numbers by which CTest knows the selected tests. Their programs must have been built."""
    numbers = []
    for number, entry in enumerate(ctest_entries(build), 1):
        program = Path(entry.command[0]).stem if entry.command else ""
        if (entry.name in selection.whole_files or program in selection.whole_programs or
                program in selection.partial_programs and name in entry.name.lower()):
            numbers.append(number)
    return numbers


def run_with_ctest(build: Path, numbers: list[int]) -> bool:
    # The first three numbers are a range with its stride, which is left empty.
    chosen = ",".join(map(str, [0, 0, 0, *numbers]))
    return subprocess.run(["ctest", "--test-dir", build, "--tests-information", chosen, "--parallel", JOBS,
                           "--output-on-failure", "--progress", "--no-tests=error", "--timeout", "900"],
                          check=False).returncode == 0


def run_part_of_file(entry: CTestEntry, tests: list[str]) -> bool:
    # unittest's patterns also find a test that a class inherits, under the name of that class.
    patterns = [argument for test in tests for argument in ("-k", f"*.{test.split('.')[1]}")]
    return subprocess.run([*entry.command, *patterns], cwd=entry.folder, env={**os.environ, **entry.environment},
                          check=False).returncode == 0


def no_match(build: Path, name: str, label: str) -> str:
    message = f'No {"slow check" if label == "slow" else "test"} has "{name}" in its name.'
    if label != "slow" and select(build, name.lower(), "slow").targets:
        message += f" A slow check does: run ./dev test --full {name}"
    return message


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--slow", action="store_true", help="choose among the slow checks, and no other tests")
    parser.add_argument("build", type=Path, help="a configured build folder")
    parser.add_argument("name", metavar="NAME", nargs="?", default="", help="by default, every test matches")
    options = parser.parse_args()
    build, name, label = options.build, options.name.lower(), "slow" if options.slow else "acceptance"

    # This makes CMake run again if a test has been added since it last did.
    if subprocess.run(["ninja", "-C", build, "--quiet", "build.ninja"], check=False).returncode != 0:
        return 1
    selection = select(build, name, label)
    if not selection.targets:
        sys.exit(no_match(build, options.name, label))
    targets = sorted(selection.targets)
    print("Building", ", ".join(targets), flush=True)
    if subprocess.run(["cmake", "--build", build, "--parallel", JOBS, "--target", *targets], check=False).returncode:
        return 1

    numbers = ctest_numbers(build, name, selection)
    passed = [run_with_ctest(build, numbers)] if numbers else []
    passed += [run_part_of_file(entry, tests) for entry, tests in selection.partial_files]
    if not passed:
        sys.exit(no_match(build, options.name, label))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
