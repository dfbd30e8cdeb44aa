"""Streaming every mesh and texture of a game to the GPU, at 60 frames a second."""

import json
import subprocess

from measure import CORPUS, GALLEY, PROGRAMS, ROOT, measure, writable_copy


def run(scratch):
    game = writable_copy(CORPUS / "game" if (CORPUS / "game").is_dir() else ROOT / "examples" / "sample-game", scratch / "game")
    measure(GALLEY, "cook", game)
    measure(GALLEY, "-C", game, "pack", "-o", scratch / "paks")
    assets = json.loads(subprocess.run([GALLEY, "-C", game, "list", "--json"], capture_output=True, check=True).stdout)
    names = "".join(f"{asset['name']}\n" for asset in assets
                    if asset["kind"] in ("mesh", "texture", "environment", "lightmap") and asset["source"])
    for budget_kib in (256, 2048, 16384):
        subprocess.run([PROGRAMS / "bench-uploads", scratch / "paks", str(budget_kib)], input=names, text=True, check=True)
