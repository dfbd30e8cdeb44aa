#!/usr/bin/env python3
"""Runs libFuzzer on each target, one to a core. What it learns stays in build/fuzz/corpus for the next run."""

import argparse
import concurrent.futures
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "fuzz"
PROGRAM = BUILD / "bin" / "galley-fuzz"


def fuzz(target, seconds):
    corpus, faults, log = BUILD / "corpus" / target, BUILD / "faults" / target, BUILD / f"{target}.log"
    for folder in (corpus, faults):
        folder.mkdir(parents=True, exist_ok=True)
    words = ROOT / "tests" / "fuzz" / f"{target}.dict"
    with log.open("w") as output:
        code = subprocess.call([PROGRAM, f"--target={target}", f"--seeds={corpus}", f"-max_total_time={seconds}",
                                "-timeout=20", "-rss_limit_mb=2048", f"-artifact_prefix={faults}/",
                                *[f"-dict={words}"] * words.exists(), corpus], stdout=output, stderr=output)
    done = re.search(r"^#(\d+)\s+DONE\s+cov: (\d+)", log.read_text(errors="replace"), re.MULTILINE)
    print(f"{target}: {int(done[1]):,} inputs, {done[2]} edges, no fault" if code == 0 else f"{target}: FAULT, see {log}", flush=True)
    return code == 0


def main():
    known = subprocess.check_output([PROGRAM, "--list"], text=True).split()
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(known))
    options = parser.parse_args()
    if unknown := set(options.targets) - set(known):
        parser.error(f"no target is called {unknown.pop()}")
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(lambda target: fuzz(target, options.seconds), options.targets or known))) else 1


if __name__ == "__main__":
    sys.exit(main())
