"""galley-view in a window, and on real models."""

import itertools
import os
import subprocess
import time
import unittest

import numpy
from PIL import ImageGrab
from project import CORPUS, GALLEY, Project
from viewer import BACKGROUND, FRONT, VIEWER, Running, ViewerTest, srgb

FLAT = "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() {{ c = vec4({}); }}\n"


def covered(picture):
    return numpy.abs(picture - srgb(BACKGROUND)).max(axis=2) > 2


class InAWindow(ViewerTest):
    def start_display(self):
        server = self.enterContext(subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24"],
                                                    stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True))
        self.addCleanup(server.terminate)
        self.env = {**os.environ, "DISPLAY": ":" + server.stdout.readline().strip()}

    def wait_for(self, x, y, colour):
        deadline = time.monotonic() + 60
        while numpy.abs((pixel := numpy.asarray(ImageGrab.grab(xdisplay=self.env["DISPLAY"]).getpixel((x, y)))) - colour).max() > 2:
            self.assertLess(time.monotonic(), deadline, f"{pixel} never became {colour}")
            time.sleep(0.05)

    def press(self, *words):
        subprocess.run(["xdotool", *words], env=self.env, check=True)

    def test_it_reloads_shows_an_error_and_answers_keys_the_mouse_and_a_new_size(self):
        project = Project(self.folder())
        self.quad(project, 'shader = "a.frag"\n')
        project.write("a.frag", FLAT.format("0, 1, 0, 1"))
        watch = Running(self, GALLEY, "watch", project.root)
        watch.next()
        self.start_display()
        viewer = Running(self, VIEWER, project / "GameData/desktop", "quad.obj", "--size", "400x300", "--validate", *FRONT, env=self.env)
        self.wait_for(200, 200, (0, 255, 0))

        project.write("a.frag", FLAT.format("oops"))
        self.assertIn("a.frag:3: error: 'oops'", viewer.next()["message"])
        self.wait_for(398, 2, srgb([0.25, 0.01, 0.01]))
        self.wait_for(200, 200, (0, 255, 0))
        project.write("a.frag", FLAT.format("0, 0, 1, 1"))
        self.wait_for(200, 200, (0, 0, 255))
        self.wait_for(398, 2, srgb(BACKGROUND))

        self.press("mousemove", "10", "150", "key", "n")
        self.wait_for(200, 200, (128, 128, 255))
        # A third of a turn shows its back, which is not drawn.
        self.press("mousedown", "1", "mousemove", "399", "150", "mouseup", "1")
        self.wait_for(200, 150, srgb(BACKGROUND))
        self.press("key", "r", "search", "--name", "galley-view", "windowsize", "640", "480")
        self.wait_for(450, 400, (0, 0, 255))
        self.press("key", "Escape")
        self.assertEqual(viewer.process.wait(60), 0)


@unittest.skipUnless(CORPUS.is_dir(), "the corpus is absent")
class RealModels(ViewerTest):
    def cooked(self, folder):
        project = self.copy_of(CORPUS / folder)
        project.cook()
        return project / "GameData/desktop"

    def test_mirrored_normal_maps_shade_as_the_modelled_spheres_do(self):
        picture = self.render(self.cooked("gltf/NormalTangentMirrorTest/glTF-Binary"), "NormalTangentMirrorTest.glb", *FRONT, "--normals", size="800x800")
        rows, columns = (numpy.flatnonzero(covered(picture).any(axis=axis)) for axis in (1, 0))
        # Each of the forty spheres, modelled or mapped, must lean right on its right side and up on its upper side.
        bumps = (numpy.abs(picture[:, :, :2] - 128).max(axis=2) > 40) & covered(picture) & (picture[:, :, 2] > 180)
        for axis, shift in itertools.product((0, 1), (-2, 2)):
            bumps &= numpy.roll(bumps, shift, axis)
        self.assertGreater(bumps.sum(), 0.05 * len(rows) * len(columns))
        self.assertGreater((numpy.gradient(picture[:, :, 0], axis=1)[bumps] > 0).mean(), 0.99)
        self.assertGreater((numpy.gradient(picture[:, :, 1], axis=0)[bumps] < 0).mean(), 0.99)

    def test_a_clip_moves_the_knight_and_a_coarser_level_keeps_his_outline(self):
        data = self.cooked("game/characters/knight")
        rest, fallen, coarse = (covered(self.render(data, "Knight.glb", "--yaw", "90", "--pitch", "0", *flags, size="200x200"))
                                for flags in ((), ("--clip", "Death_A_Pose"), ("--lod", "1")))
        top, fallen_top = (numpy.flatnonzero(each.any(axis=1))[0] for each in (rest, fallen))
        self.assertGreater(fallen_top, top + 40)
        self.assertGreater((rest != coarse).sum(), 0)
        self.assertLess((rest != coarse).sum(), 0.05 * rest.sum())
