"""A project of 100,000 tiny files: a cold cook, nothing changed beside ninja, and save to published."""

import json
import os
import random
import re
import signal
import statistics
import struct
import subprocess
import time
import zlib
from pathlib import Path

from measure import GALLEY, PROGRAMS, measure, median, show

COUNT = int(os.environ.get("GALLEY_BENCH_FILES", 100_000))
FILES_IN_FOLDER = 100


def png(seed):
    """4x4 pixels that no other seed gives, so that no two files share a job or an output."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixels = random.Random(seed).randbytes(48)
    rows = b"".join(b"\0" + pixels[at:at + 12] for at in range(0, 48, 12))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 4, 4, 8, 2, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def path_of(index):
    folder = index // FILES_IN_FOLDER
    return f"area{folder // 32}/set{folder}/image{index}.png"


def make_tree(root, count):
    for index in range(count):
        file = root / path_of(index)
        if index % FILES_IN_FOLDER == 0:
            file.parent.mkdir(parents=True)
        file.write_bytes(png(index))
    os.sync()
    return root


def cold(scratch):
    small = median([measure(GALLEY, "-j2", "cook", make_tree(scratch / f"small{i}", COUNT // 10)) for i in range(3)])
    bares, cooks = [], []
    for index in range(3):
        bares.append(measure(PROGRAMS / "bench-bare", make_tree(scratch / f"bare{index}", COUNT)))
        cooks.append(measure(GALLEY, "-j2", "cook", make_tree(scratch / f"large{index}", COUNT)))
    bare, large = median(bares), median(cooks)
    show(f"cold cook of {COUNT // 10}", small)
    show(f"cold cook of {COUNT}", large)
    show("bare loop", bare)
    show("user CPU, large / small", f"{large.user / small.user:8.2f} (target: at most 12)")
    show("wall, galley / bare loop", f"{large.wall / bare.wall:8.2f} (target: at most 2)")
    return scratch / "large0"


def lock_share(project: Path) -> float:
    """Cooks a new project, and returns the share of the wall time during which the pipeline's main lock was held."""
    start = time.perf_counter()
    cook = subprocess.run([GALLEY, "-j2", "cook", "--time-lock", project], capture_output=True, text=True, check=True)
    wall = time.perf_counter() - start
    held = re.search(r"held for ([0-9.]+) s", cook.stderr)
    assert held
    return float(held[1]) / wall


def main_lock(scratch: Path) -> None:
    """These cooks are separate from the timed ones, since reading the clock at each use of the lock costs a little."""
    share = statistics.median(lock_share(make_tree(scratch / f"locked{index}", COUNT)) for index in range(3))
    show("main lock held, of a cold cook", f"{100 * share:8.1f} % (target: under 5)")


def unchanged(project, build):
    """ninja gets one output for each source and sidecar, and a log that says that all are current."""
    build.mkdir()
    edges = "".join(f"build out/{i}: cook ../{project.name}/{path_of(i)} ../{project.name}/{path_of(i)}.meta\n"
                    for i in range(COUNT))
    (build / "build.ninja").write_text("rule cook\n  command = : > $out\n" + edges)
    subprocess.run(["ninja", "-j8"], cwd=build, stdout=subprocess.DEVNULL, check=True)
    os.sync()
    pairs = [(measure(GALLEY, "-j2", "cook", project), measure("ninja", "-j2", cwd=build)) for _ in range(11)]
    ours, theirs = map(median, zip(*pairs))
    show("nothing changed", ours)
    show("ninja", theirs)
    show("wall, galley / ninja", f"{ours.wall / theirs.wall:8.2f} (target: at most 0.45, in under 100 MB)")


def time_saves(project, watch, first_seed):
    """In milliseconds: from each of 101 saves to its event, less its job."""
    overheads = []
    for number, index in enumerate(random.Random(1).choices(range(COUNT), k=101)):
        time.sleep(0.03)
        content = png(first_seed + number)
        start = time.perf_counter()
        (project / path_of(index)).write_bytes(content)
        event = json.loads(watch.stdout.readline())
        overheads.append(1000 * (time.perf_counter() - start - event["job_seconds"]))
        assert (event["event"], event["path"]) == ("cooked", path_of(index))
    return overheads


def saves(project):
    with subprocess.Popen([GALLEY, "-j2", "watch", "--json", project], stdout=subprocess.PIPE) as watch:
        assert json.loads(watch.stdout.readline()) == {"event": "ready"}
        overheads = time_saves(project, watch, COUNT)
        watch.send_signal(signal.SIGINT)
    show("save to published, less the job", f"{statistics.median(overheads):8.2f} ms median, {max(overheads):.1f} ms"
                                            " at worst (target: a median of at most 15)")


def run(scratch):
    project = cold(scratch)
    main_lock(scratch)
    unchanged(project, scratch / "ninja")
    saves(project)
