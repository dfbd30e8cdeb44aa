"""Reading, mounting and streaming paks, beside PhysicsFS and bare zstd."""

import os
import shutil
import subprocess

from measure import CORPUS, GALLEY, PROGRAMS, ROOT, measure, writable_copy


def run(scratch):
    program = PROGRAMS / "bench-runtime"
    game = CORPUS / "game" if (CORPUS / "game").is_dir() else ROOT / "examples" / "sample-game"
    measure(GALLEY, "cook", writable_copy(game, scratch / "game"))
    measure(program, "make", scratch / "game/GameData/desktop", scratch)
    shutil.make_archive(scratch / "entries", "zip", scratch / "entries")
    os.sync()
    subprocess.run(["taskset", "-c", str(min(os.sched_getaffinity(0))), program, "read", scratch], check=True)
    subprocess.run([program, "stream", scratch], check=True)
