"""What the viewer's tests share. Every run is under the validation layers, and fails if they complain."""

import json
import queue
import signal
import subprocess
import threading
from pathlib import Path

import numpy
from PIL import Image
from project import GALLEY, ProjectTest

VIEWER = Path(GALLEY).with_name("galley-view")
BACKGROUND = (0.05, 0.05, 0.05)
FRONT = ("--yaw", "0", "--pitch", "0")
QUAD = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"


def srgb(linear):
    linear = numpy.asarray(linear, float)
    return 255 * numpy.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def pixels(path):
    with Image.open(path) as picture:
        return numpy.asarray(picture.convert("RGB"), int)


class Running:
    """A program that prints a line of JSON for each event."""

    def __init__(self, test, *command, env=None):
        self.process = test.enterContext(subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE, env=env))
        test.addCleanup(self.process.kill)
        self.events = queue.Queue()
        threading.Thread(target=lambda: [self.events.put(json.loads(line)) for line in self.process.stdout], daemon=True).start()

    def next(self):
        return self.events.get(timeout=120)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)


class ViewerTest(ProjectTest):
    def render(self, data, asset, *flags, size="64x64"):
        out = self.folder() / "out.png"
        result = subprocess.run([VIEWER, data, asset, "-o", out, "--size", size, "--validate", *flags],
                                capture_output=True, text=True, timeout=300, check=False)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return pixels(out)

    def assert_near(self, pixel, expected, delta=2):
        self.assertLessEqual(numpy.abs(numpy.asarray(pixel) - expected).max(), delta, f"{pixel} is not {expected}")

    def quad(self, project, material):
        project.write("quad.obj", QUAD)
        project.write("quad.obj.meta", '[settings.materials]\ndefault = "quad.material"\n')
        project.write("quad.material", material)
