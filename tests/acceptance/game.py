"""Loads cooked data as a game does, through the program `load-all`."""

import dataclasses
import subprocess
from pathlib import Path

from project import GALLEY


@dataclasses.dataclass
class Round:
    loaded_bytes: int
    assets_left: int
    bytes_left: int
    resident_kib: int


@dataclasses.dataclass
class Loaded:
    mount_errors: list
    hashes: dict  # By name: the hash of what was loaded, or "error: ...".
    rounds: list


def load_all(names, *mounts, rounds=1):
    run = subprocess.run([Path(GALLEY).with_name("load-all"), str(rounds), *mounts], input="\n".join(names),
                         capture_output=True, text=True, timeout=300, check=True)
    rows = [line.split("\t") for line in run.stdout.splitlines()]
    return Loaded([row[1] for row in rows if row[0] == "mount"], {row[1]: row[2] for row in rows if row[0] == "asset"},
                  [Round(*map(int, row[1:])) for row in rows if row[0] == "round"])


def hashes_of(project):
    return {name: asset["hash"] for name, asset in project.assets().items()}
