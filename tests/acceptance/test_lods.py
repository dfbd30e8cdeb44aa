"""Generated levels of detail, on meshes that are hard to simplify or large."""

import numpy as np
from project import Project, ProjectTest


def hills(cells, is_cut_up=False):
    """An OBJ of rolling ground. If it is cut up, each square has a UV island of its own."""
    x, z = np.meshgrid(*[np.linspace(0, 1, cells + 1)] * 2)
    points = np.stack([x, 0.1 * np.sin(6 * x) * np.cos(5 * z), z], -1).reshape(-1, 3)
    squares = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).reshape(-1, 1) + [1, cells + 2, cells + 3, 2]
    uvs, uv_indices = points[:, ::2], squares
    if is_cut_up:
        uvs = np.random.default_rng(1).random((squares.size, 2))
        uv_indices = np.arange(squares.size).reshape(-1, 4) + 1
    return ("s 1\n" + "".join("v %f %f %f\n" % tuple(each) for each in points) +
            "".join("vt %f %f\n" % tuple(each) for each in uvs) +
            "".join("f %d/%d %d/%d %d/%d %d/%d\n" % tuple(each)
                    for each in np.stack([squares, uv_indices], -1).reshape(-1, 8)))


class Lods(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder() / "project")

    def levels(self, text):
        self.project.write("a.obj", text)
        self.assertEqual(self.project.cook()["diagnostics"], [])
        return self.project.json("info", "a.obj")["lods"]

    def test_a_mesh_that_is_all_seams_still_gets_coarse_levels(self):
        levels = self.levels(hills(40, is_cut_up=True))
        self.assertEqual(levels[0]["triangles"], 3200)
        self.assertLess(levels[-1]["triangles"], 3200 / 8)

    def test_specks_go_and_do_not_hold_the_rest_back(self):
        specks = "".join(f"v {x} 0.1 {z}\nv {x + 0.002} 0.1 {z}\nv {x} 0.1 {z + 0.002}\nf -1 -2 -3\n"
                         for x, z in np.random.default_rng(2).random((1000, 2)) * (0.1, 0.1) + (0.2, 0))
        self.assertLess(self.levels(hills(20) + specks)[-1]["triangles"], 200)

    def test_a_large_mesh_has_the_same_bytes_on_any_number_of_threads(self):
        self.project.write("a.obj", hills(260))
        other = self.copy_of(self.project.root)
        self.project.cook("-j1")
        other.cook("-j5")
        self.assertEqual(self.project.digests("GameData"), other.digests("GameData"))
        self.assertGreater(len(other.json("info", "a.obj")["lods"]), 7)
