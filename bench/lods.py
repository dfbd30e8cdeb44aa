"""Levels of detail beside gltfpack 1.2: how few triangles they reach, and how long a million triangles take.

GALLEY_GLTFPACK names that program. Older releases of it simplify much less, so Debian's is no peer here.
"""

import os
import shutil
import statistics
import subprocess
from pathlib import Path

from measure import CORPUS, GALLEY, measure, median, show, writable_copy
from meshes import galley_json, read_gltf, write_terrain

GLTFPACK = os.environ.get("GALLEY_GLTFPACK")
ERROR = 0.02  # As a share of a model's longest side.
LEAST_TRIANGLES = 2000


def triangles_drawn(path: Path) -> int:
    document = read_gltf(path)[0]
    return sum(document["accessors"][primitive["indices"]]["count"] // 3
               for node in document["nodes"] if "mesh" in node
               for primitive in document["meshes"][node["mesh"]]["primitives"])


def fewest_triangles(gltfpack: str, scratch: Path) -> None:
    project = scratch / "game"
    writable_copy(CORPUS / "game", project)
    (project / "galley.toml").write_text(f'ignore = ["*.blend"]\n[settings]\nlod_error = {ERROR}\n')
    subprocess.run([GALLEY, "cook", project, "--quality", "fast"], capture_output=True, check=False)
    ratios = []
    for asset in galley_json(project, "list"):
        if asset["kind"] != "mesh" or not asset["name"].endswith((".glb", ".gltf")):
            continue
        levels = [level["triangles"] for level in galley_json(project, "info", asset["name"])["lods"]]
        if levels[0] < LEAST_TRIANGLES:
            continue
        subprocess.run([gltfpack, "-i", project / asset["name"], "-o", scratch / "packed.glb", "-si", "0.05",
                        "-se", str(ERROR)], capture_output=True, check=True)
        theirs = triangles_drawn(scratch / "packed.glb")
        ratios.append(levels[-1] / theirs)
        show(Path(asset["name"]).name, f"{levels[0]:7} to {levels[-1]:6}, and gltfpack {theirs:6}")
    show("galley's triangles over gltfpack's",
         f"{statistics.geometric_mean(ratios):.2f} in the geometric mean, and {max(ratios):.2f} at worst")


def million_triangles(gltfpack: str, scratch: Path) -> None:
    project = scratch / "million"
    write_terrain(project / "terrain.glb", 1_000_000)
    ours, theirs = [], []
    for _ in range(7):
        for folder in (".galley", "GameData"):
            shutil.rmtree(project / folder, ignore_errors=True)
        ours.append(measure(GALLEY, "cook", project, "-j2"))
        theirs.append(measure(gltfpack, "-i", project / "terrain.glb", "-o", scratch / "packed.glb", "-si", "0.01",
                              "-cc", "-kv"))
    show("a million triangles, with all levels", median(ours))
    show("gltfpack, one level", median(theirs))
    show("wall time over gltfpack's", f"{median(ours).wall / median(theirs).wall:.2f}")


def run(scratch: Path) -> None:
    if not GLTFPACK:
        show("skipped", "GALLEY_GLTFPACK does not name gltfpack 1.2")
        return
    if (CORPUS / "game").is_dir():
        fewest_triangles(GLTFPACK, scratch)
    else:
        show("the counts are skipped", "they need the corpus")
    million_triangles(GLTFPACK, scratch)
