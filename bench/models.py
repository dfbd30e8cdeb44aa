"""Reading a large FBX and OBJ into canonical data, beside ufbx only parsing them.

GALLEY_UFBX names the peer: a program that calls `ufbx_load_file` on its one argument, with default options.
"""

import os
import shutil
import subprocess
from pathlib import Path

from measure import GALLEY, PROGRAMS, measure, median, show

# Blender makes a smooth, bumpy sheet of quads with UVs, and exports it with its default options.
EXPORT = """
import bpy, numpy, sys
side, stem, formats = int(sys.argv[-3]), sys.argv[-2], sys.argv[-1]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side, size=6)
mesh = bpy.context.object.data
points = numpy.empty((len(mesh.vertices), 3), numpy.float32)
mesh.vertices.foreach_get("co", points.ravel())
x, y = points[:, 0], points[:, 1]
points[:, 2] = sum(numpy.sin(2**n * x + n) * numpy.cos(0.7 * 2**n * y) / 2**n for n in range(7)) / 4
mesh.vertices.foreach_set("co", points.ravel())
mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
mesh.update()
bpy.ops.wm.obj_export(filepath=stem + ".obj", export_materials=False)
if "fbx" in formats:
    bpy.ops.export_scene.fbx(filepath=stem + ".fbx")
"""


def export(stem: Path, triangles: int, formats: str) -> None:
    stem.parent.mkdir(exist_ok=True)
    side = round((triangles / 2) ** 0.5)
    blender = ["blender", "-b", "--factory-startup", "-noaudio", "--python-exit-code", "1", "--python-expr", EXPORT]
    # Another Python before the system's on PATH would break Blender's.
    subprocess.run([*blender, "--", str(side), str(stem), formats], capture_output=True, check=True,
                   env={**os.environ, "PATH": "/usr/bin:/bin"})


def compare(model: Path, peer: str | None) -> None:
    ours, theirs = [], []
    for _ in range(15):
        ours.append(measure(PROGRAMS / "bench-import", model))
        theirs += [measure(peer, model)] if peer else []
    show(f"galley, {model.suffix} of {model.stat().st_size / 1e6:.0f} MB", median(ours))
    if peer:
        show("ufbx", median(theirs))
        show("galley over ufbx", f"{median(ours).wall / median(theirs).wall:.2f} of the time, "
                                 f"{median(ours).peak_mb / median(theirs).peak_mb:.2f} of the memory")


def run(scratch: Path) -> None:
    if not shutil.which("blender"):
        show("Blender", "is not installed, so there are no files to read")
        return
    if not (peer := os.environ.get("GALLEY_UFBX")):
        show("ufbx", "is not measured, because GALLEY_UFBX is not set")
    export(scratch / "million" / "sheet", 1_000_000, "obj fbx")
    for extension in ("fbx", "obj"):
        compare(scratch / "million" / f"sheet.{extension}", peer)
    export(scratch / "two" / "sheet", 2_000_000, "obj")
    show("whole cook, 2 million as OBJ", measure(GALLEY, "cook", scratch / "two", "-j2"))
