"""Timing and scratch folders, for every benchmark."""

import dataclasses
import os
import shutil
import stat
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "build" / "release" / "bin"
GALLEY = PROGRAMS / "galley"
os.environ["GALLEY_CACHE"] = "off"
CORPUS = Path(os.environ.get("GALLEY_CORPUS", ROOT.parent / "shared" / "corpus"))


@dataclasses.dataclass
class Cost:
    """Of a process and its children. The peak is that of the largest one."""

    wall: float
    user: float
    system: float
    peak_mb: float

    @property
    def cpu(self):
        return self.user + self.system

    def __str__(self):
        return f"{self.wall:8.3f} s wall {self.user:7.2f} s user {self.system:7.2f} s system {self.peak_mb:6.0f} MB"


def measure(*command, cwd=None):
    # A child's peak starts at its parent's size, so a small program has to be the parent.
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        run = subprocess.run(["/usr/bin/time", "-f", "%U %S %M", "-o", report.name, *command], cwd=cwd,
                             capture_output=True, text=True, check=False)
        wall = time.perf_counter() - start
        if run.returncode != 0:
            raise RuntimeError(f"{command} ended with {run.returncode}:\n{run.stderr[-2000:]}")
        user, system, peak_kib = map(float, report.read().split())
    return Cost(wall, user, system, peak_kib * 1024 / 1e6)


def median(costs):
    costs = sorted(costs, key=lambda cost: cost.wall)
    return costs[len(costs) // 2]


def show(label, figure):
    print(f"  {label:<34}{figure}", flush=True)


def writable_copy(source, target):
    shutil.copytree(source, target, ignore=shutil.ignore_patterns(".galley", "GameData"))
    for path in [target, *target.rglob("*")]:
        path.chmod(path.stat().st_mode | stat.S_IWUSR)
    return target
