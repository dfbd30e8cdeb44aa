"""Runs drop-balls, which lets Bullet drop balls on cooked collision."""

import subprocess
from pathlib import Path
from typing import NamedTuple

from project import GALLEY


class Ball(NamedTuple):
    mesh: str
    radius: float
    on_shapes: float  # The height of the ball's underside, at rest on the collision shapes.
    on_triangles: float  # The same on the triangles that are drawn.


def drop_balls(project, meshes):
    result = subprocess.run([Path(GALLEY).with_name("drop-balls"), project / "GameData/desktop"],
                            input="\n".join(meshes), capture_output=True, text=True, timeout=600, check=False)
    assert result.returncode == 0, result.stderr
    rows = (line.split("\t") for line in result.stdout.splitlines())
    return [Ball(name, *map(float, numbers)) for name, *numbers in rows]
