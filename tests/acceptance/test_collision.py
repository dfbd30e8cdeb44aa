"""Collision shapes as a game gets them: fitted, in the engine's axes, in Bullet, and in a level's bakes."""

import itertools

import numpy as np
from balls import drop_balls
from project import Project, ProjectTest
from scenes import BOX, CORNERS, exported

# Two posts and a lintel, around a doorway that is 2 m wide and 3 m high. Each block is a centre and a half size.
ARCH = [((-1.5, 1.5, 0), (0.5, 1.5, 0.5)), ((1.5, 1.5, 0), (0.5, 1.5, 0.5)), ((0, 3.5, 0), (2, 0.5, 0.5))]
TROUGH = [((0, 0.1, 0), (2, 0.1, 2)), ((-2.1, 1, 0), (0.1, 1, 2)), ((2.1, 1, 0), (0.1, 1, 2))]
FLOOR = [((0, -0.5, 0), (8, 0.5, 8))]


def obj(**objects):
    """Each object is a list of blocks."""
    lines, first = [], 1
    for name, blocks in objects.items():
        lines.append(f"o {name}")
        for centre, half in blocks:
            lines += ["v {} {} {}".format(*(np.array(corner) * half + centre)) for corner in CORNERS]
            lines += ["f {} {} {}".format(*face) for face in np.reshape(BOX, (-1, 3)) + first]
            first += 8
    return "\n".join(lines) + "\n"


def holds(hull, point):
    return all(np.dot(plane["normal"], point) <= plane["distance"] + 1e-4 for plane in hull["planes"])


class Collision(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder() / "project")

    def shapes(self, blocks, settings):
        self.project.write("a.obj", obj(a=blocks))
        self.project.write("galley.toml", "[settings]\n" + settings)
        self.assertEqual(self.project.cook()["diagnostics"], [])
        return exported(self.project, "a.obj#collision/collision")["shapes"]

    def test_hulls_hold_the_mesh_and_leave_a_doorway_open_where_one_hull_fills_it(self):
        hulls = self.shapes(ARCH, 'collision = "hulls"')
        self.assertEqual(len(hulls), 3)
        for (centre, half), corner in itertools.product(ARCH, CORNERS):
            self.assertTrue(any(holds(hull, np.array(corner) * half + centre) for hull in hulls))
        for point in ((0, 0.1, 0), (-0.95, 2.95, 0), (0.95, 2.95, 0)):
            self.assertFalse(any(holds(hull, point) for hull in hulls))
        (hull,) = self.shapes(ARCH, 'collision = "hull"')
        self.assertEqual((len(hull["vertices"]), len(hull["planes"]), holds(hull, (0, 1, 0))), (8, 6, True))

    def test_hulls_keep_to_the_stated_numbers(self):
        pebbles = [(centre, (0.2, 0.2, 0.2)) for centre in np.random.default_rng(1).uniform(-5, 5, (40, 3))]
        hulls = self.shapes(pebbles, 'collision = "hulls"\ncollision_hulls = 5\ncollision_vertices = 10')
        self.assertEqual((len(hulls), max(len(hull["vertices"]) for hull in hulls)), (5, 10))

    def test_a_triangle_mesh_is_welded(self):
        (mesh,) = self.shapes(ARCH[:1], 'collision = "mesh"')
        self.assertEqual((len(mesh["vertices"]), len(mesh["indices"]), len(mesh["triangle_surfaces"])), (8, 36, 12))

    def test_shapes_are_in_the_axes_of_the_cooked_mesh(self):
        block = [((1, 2, 3), (0.1, 0.2, 0.3))]
        for kind, space in itertools.product(("box", "hull", "mesh"), ('up = "+z"', 'handedness = "left"')):
            (shape,) = self.shapes(block, f'collision = "{kind}"\n{space}')
            drawn = self.project.json("info", "a.obj")["bounds"]
            self.assertGreater(abs(np.subtract(drawn["max"], (1.1, 2.2, 3.3))).max(), 1)
            for end in ("min", "max"):
                np.testing.assert_allclose(shape["bounds"][end], drawn[end], atol=1e-3)
            if kind == "hull":
                self.assertTrue(holds(shape, np.add(drawn["min"], drawn["max"]) / 2))

    def test_in_bullet_a_ball_rests_in_a_trough_or_on_the_hull_that_covers_it(self):
        for kind, height in (("mesh", 0.2), ("hulls", 0.2), ("hull", 2), ("box", 2)):
            self.shapes(TROUGH, f'collision = "{kind}"')
            balls = drop_balls(self.project, ["a.obj"])
            np.testing.assert_allclose([(ball.on_shapes, ball.on_triangles) for ball in balls], [(height, 0.2)] * 3,
                                       atol=0.01, err_msg=kind)

    def baked_points(self, bake, actor):
        self.project.write("a.level", f'[{bake}]\n[[actors]]\nid = "00000000-0000-4000-8000-000000000001"\n'
                                      f'mesh = "a.obj"\n{actor}')
        self.project.cook()
        path = self.project.root.parent / "baked.obj"
        self.project.run("export", f"a.level#{bake}/baked", "-o", path)
        return np.array([line.split()[1:] for line in path.read_text().splitlines() if line.startswith("v ")], float)

    def test_the_navmesh_and_the_bvh_follow_the_shapes_and_the_actors_flags(self):
        self.project.write("a.obj", obj(Floor=FLOOR, UBX_Floor=[((0, 4.5, 0), (3, 0.5, 3))]))
        np.testing.assert_allclose(self.baked_points("bvh", "visible = false").max(0), (3, 5, 3), atol=1e-4)
        np.testing.assert_allclose(self.baked_points("navmesh", "")[:, 1], 5, atol=0.21)
        self.assertEqual(len(self.baked_points("bvh", "collides = false")), 0)
        self.assertEqual(len(self.baked_points("navmesh", "navigation = false")), 0)
        self.assertGreater(len(self.baked_points("navmesh", "collides = false\nnavigation = true")), 0)

        self.project.write("a.obj", obj(Floor=FLOOR, UBX_Floor=[((0, 1.5, 0), (3, 0.5, 3))]))
        np.testing.assert_allclose(self.baked_points("bvh", "").max(0), (3, 2, 3), atol=1e-4)
        self.project.write("a.obj", obj(Floor=FLOOR))
        np.testing.assert_allclose(self.baked_points("bvh", "").max(0), (8, 0, 8), atol=1e-4)
