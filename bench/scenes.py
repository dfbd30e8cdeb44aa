"""Placing and cooking 1,000 and 10,000 instances of six props, from a glTF and, if Blender is installed, a .blend."""

import base64
import json
import math
import os
import random
import shutil
import struct
import subprocess
from pathlib import Path
from typing import Any

from measure import GALLEY, measure, show

COUNTS = (1000, 10000)
PROPS = 6
SIDE = 32  # Each prop is a grid with this many quads along a side.
TO_BLEND = """
import bpy, json, sys
gltf, blend = sys.argv[-2:]
bpy.ops.wm.read_factory_settings(use_empty=True)
props = []
for index in range(6):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=1 + index)
    props.append(bpy.context.object.data)
    bpy.data.objects.remove(bpy.context.object)
for node in json.load(open(gltf))["nodes"]:
    item = bpy.data.objects.new(node["name"], props[node["mesh"]])
    item.location = node["translation"]
    bpy.context.scene.collection.objects.link(item)
bpy.ops.wm.save_as_mainfile(filepath=blend)
"""


def town(count: int) -> dict[str, Any]:
    chance = random.Random(count)
    row = SIDE + 1
    indices = [(z + dz) * row + x + dx for z in range(SIDE) for x in range(SIDE)
               for dx, dz in ((0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0))]
    pieces = [struct.pack(f"<{len(indices)}I", *indices)]
    for prop in range(PROPS):
        pieces.append(b"".join(struct.pack("<3f", x / 8, math.sin(x / 3 + prop) * math.cos(z / 4) / 2, z / 8)
                               for z in range(row) for x in range(row)))
    data = b"".join(pieces)
    return {"asset": {"version": "2.0"},
            "buffers": [{"byteLength": len(data),
                         "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
            "bufferViews": [{"buffer": 0, "byteOffset": sum(map(len, pieces[:index])), "byteLength": len(piece)}
                            for index, piece in enumerate(pieces)],
            "accessors": [{"bufferView": 0, "componentType": 5125, "type": "SCALAR", "count": len(indices)},
                          *({"bufferView": prop + 1, "componentType": 5126, "type": "VEC3", "count": row * row}
                            for prop in range(PROPS))],
            "meshes": [{"name": f"Prop {prop}", "primitives": [{"attributes": {"POSITION": prop + 1}, "indices": 0}]}
                       for prop in range(PROPS)],
            "nodes": [{"name": f"Object {index}", "mesh": index % PROPS,
                       "translation": [chance.uniform(-500, 500), 0, chance.uniform(-500, 500)]}
                      for index in range(count)]}


def place_and_cook(model: Path, project: Path) -> tuple[float, float]:
    """Returns the wall time and the peak memory of both commands, in a new project."""
    project.mkdir()
    shutil.copy(model, project)
    costs = [measure(GALLEY, "-C", project, "place", "town.level", "--scene", model.name),
             measure(GALLEY, "cook", project)]
    return sum(cost.wall for cost in costs), max(cost.peak_mb for cost in costs)


def run(scratch: Path) -> None:
    blender = shutil.which("blender")
    for count in COUNTS:
        (scratch / f"{count}.gltf").write_text(json.dumps(town(count)))
        if blender:
            subprocess.run([blender, "-b", "--factory-startup", "--python-expr", TO_BLEND, "--",
                            str(scratch / f"{count}.gltf"), str(scratch / f"{count}.blend")],
                           env={"PATH": os.defpath}, capture_output=True, check=True)
    for extension in ("gltf", "blend") if blender else ("gltf",):
        medians = []
        for count in COUNTS:
            model = scratch / f"{count}.{extension}"
            wall, peak = sorted(place_and_cook(model, scratch / f"{model.name}-{attempt}") for attempt in range(3))[1]
            show(f"{count} from .{extension}, median of 3", f"{wall:8.3f} s wall {peak:6.0f} MB")
            medians.append(wall)
        show("wall time, 10,000 over 1,000", f"{medians[1] / medians[0]:.1f}")
