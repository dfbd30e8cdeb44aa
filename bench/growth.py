"""Projects of seventeen shapes, each cooked at one size and at ten times that size."""

import os
from collections.abc import Callable
from pathlib import Path

from growth_shapes import SHAPES
from measure import GALLEY, measure

GROWTH = 10
MOST_CPU_GROWTH = 12
RUNS = 3

# A comma-separated list of the shapes to run, by the names of their functions. The default is all.
CHOSEN = os.environ.get("GALLEY_BENCH_SHAPES", "")


def cpu_seconds(shape: Callable[[Path, int], None], count: int, scratch: Path) -> float:
    """Returns the least CPU time of several cooks, each of a project that has just been written."""
    times = []
    for number in range(RUNS):
        root = scratch / f"{count}-{number}"
        shape(root, count)
        # A cook syncs its new sidecars, and would otherwise be charged for writing out the sources too.
        os.sync()
        times.append(measure(GALLEY, "-j2", "cook", root).cpu)
    return float(min(times))


def run(scratch: Path) -> None:
    print(f"  CPU seconds (target: {GROWTH} times the size costs at most {MOST_CPU_GROWTH} times the CPU)")
    for shape, count in SHAPES:
        if CHOSEN and shape.__name__ not in CHOSEN.split(","):
            continue
        folder = scratch / shape.__name__
        small, large = (cpu_seconds(shape, size, folder) for size in (count, GROWTH * count))
        print(f"  {count:>6}: {small:5.2f}  {GROWTH * count:>7}: {large:6.2f}  {large / small:5.1f}x  {shape.__doc__}",
              flush=True)
