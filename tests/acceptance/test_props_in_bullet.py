"""Drops balls in Bullet on every prop of the corpus's levels, with each kind of generated collision."""

import unittest

from balls import drop_balls
from project import CORPUS, ProjectTest


@unittest.skipUnless(CORPUS.is_dir(), "needs the corpus")
class PropsInBullet(ProjectTest):
    def test_a_ball_rests_on_every_prop(self):
        project = self.copy_of(CORPUS / "game" / "levels")
        for kind in ("mesh", "hulls", "hull", "box"):
            project.write("galley.toml", f'ignore = ["*.blend"]\n[settings]\ncollision = "{kind}"\nlods = 1\n')
            project.cook()
            meshes = [name for name, asset in project.assets().items() if asset["kind"] == "mesh"]
            balls = drop_balls(project, meshes)
            self.assertEqual({ball.mesh for ball in balls}, set(meshes))
            bounds = {name: project.json("info", name)["bounds"] for name in meshes}
            for ball in balls:
                with self.subTest(kind=kind, ball=ball):
                    self.assertGreater(ball.on_triangles, bounds[ball.mesh]["min"][1] - ball.radius)
                    # A ball's radius is a fiftieth of the prop. A hull of few vertices cuts corners off.
                    slack = ball.radius * (2 if kind.startswith("hull") else 0.1)
                    self.assertGreater(ball.on_shapes, ball.on_triangles - slack)
                    if kind == "mesh":
                        self.assertLess(ball.on_shapes, ball.on_triangles + slack)
