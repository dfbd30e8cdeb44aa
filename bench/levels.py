"""Cold cooks of levels of 1,000 and 10,000 actors at the same density, with every bake."""

import math
import random
import uuid

from measure import GALLEY, measure, median, show

SPACING = 4
HEAD = """[navmesh]
[bvh]
[tiles]
[lightmap]
texels_per_metre = 1
samples = 16
[[lights]]
type = "sky"
[[lights]]
type = "sun"
direction = [1, -2, 1]
"""


def level(count):
    """One actor in five is a slab of ground, on which four props stand."""
    chance = random.Random(count)
    columns, side = math.isqrt(count // 5), 2 * SPACING
    text = [HEAD]
    for index in range(count):
        row, column = divmod(index // 5, columns)
        if index % 5 == 0:
            body = f'mesh = "builtin:plane"\nscale = {side}\nposition = [{column * side}, 0, {row * side}]'
        else:
            x, z = (each * side + chance.uniform(-SPACING, SPACING) for each in (column, row))
            body = f'mesh = "builtin:{chance.choice(("cube", "sphere"))}"\nposition = [{x:.2f}, 0.5, {z:.2f}]'
        text.append(f'[[actors]]\nid = "{uuid.UUID(int=chance.getrandbits(128))}"\n{body}\n')
    return "".join(text)


def run(scratch):
    costs = {1000: [], 10000: []}
    for attempt in range(3):
        for count, runs in costs.items():
            project = scratch / f"{count}-{attempt}"
            project.mkdir()
            (project / "a.level").write_text(level(count))
            runs.append(measure(GALLEY, "cook", project))
    for count, runs in costs.items():
        show(f"{count} actors, median of 3", median(runs))
    show("wall time, 10,000 over 1,000", f"{median(costs[10000]).wall / median(costs[1000]).wall:.1f}")
