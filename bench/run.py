"""Runs the benchmarks that are named, or all of them. docs/performance.md has their methods."""

import sys
import tempfile
from pathlib import Path

import dashboard
import download
import encoders
import game
import growth
import levels
import lods
import meshes
import models
import runtime
import scale
import scenes
import shaders
import sounds
import teams
import textures
import uploads

BENCHMARKS = {module.__name__: module
              for module in (game, scale, growth, encoders, download, textures, meshes, lods, models, levels, scenes,
                             shaders, sounds, runtime, uploads, teams, dashboard)}


def main(names):
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark is called {', '.join(sorted(unknown))}; there are: {', '.join(BENCHMARKS)}")
    for name in names or BENCHMARKS:
        print(f"{name}: {BENCHMARKS[name].__doc__.splitlines()[0]}", flush=True)
        with tempfile.TemporaryDirectory(prefix="galley-bench-") as scratch:
            BENCHMARKS[name].run(Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1:])
