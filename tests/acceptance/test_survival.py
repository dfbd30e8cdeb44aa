"""A cook that is killed, or runs out of disk, costs nothing but time."""

import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

from PIL import Image
from project import GALLEY, SAMPLE_GAME, Project, ProjectTest


class Survival(ProjectTest):
    def setUp(self):
        self.random = random.Random(1)
        self.project = self.copy_of(SAMPLE_GAME)
        for index in range(24):
            self.scribble(index)

    def scribble(self, index):
        """Some are large enough for the store to keep them as files."""
        side = 192 if index % 8 == 0 else 16
        (self.project / f"set{index % 3}").mkdir(exist_ok=True)
        Image.frombytes("L", (side, side), self.random.randbytes(side * side)).save(
            self.project / f"set{index % 3}/{index}.png")

    def assert_recovers(self, project, before):
        self.assertLessEqual(before.items(), project.digests().items())
        self.assertEqual(project.cook()["diagnostics"], [])
        clean = self.copy_of(project.root)
        clean.cook()
        self.assertEqual((project.digests(), project.digests("GameData")), (clean.digests(), clean.digests("GameData")))
        shutil.rmtree(clean.root)

    def test_a_hundred_kills_at_random_moments(self):
        span, kills = 0.05, 0
        while kills < 100:
            for index in self.random.sample(range(24), 6):
                self.scribble(index)
            for lost in (".galley", "GameData"):
                if self.random.random() < 0.25:
                    shutil.rmtree(self.project / lost, ignore_errors=True)
            for sidecar in self.project.root.glob(f"set{self.random.randrange(3)}/*.meta"):
                sidecar.unlink()
            before = self.project.digests()

            with subprocess.Popen([GALLEY, "cook", self.project.root], stdout=subprocess.DEVNULL) as cook:
                time.sleep(self.random.uniform(0, span))
                cook.kill()
            # The span follows the length of a cook on this machine, so that kills land all through one.
            kills += cook.returncode != 0
            span *= 1.05 if cook.returncode != 0 else 0.8
            self.assert_recovers(self.project, before)

    def test_a_full_disk(self):
        if "GALLEY_SMALL_DISK" not in os.environ:
            return self.run_again_with_a_small_disk()
        disk = Path(os.environ["GALLEY_SMALL_DISK"])
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "none", disk], check=True)
        for cooked_before in (False, True):
            failures = 0
            for room in [0, 4096, *range(16384, 900_000, 45_056)]:
                project = Project(shutil.copytree(self.project.root, disk / "project"))
                if cooked_before:
                    project.cook()
                    for index in range(0, 24, 4):
                        project.paint(f"set{index % 3}/{index}.png", (index, 0, 0), size=192)
                before = project.digests()
                (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - room))

                result = project.run("cook", code=None)
                self.assertIn(result.returncode, (0, 1, 2))
                if result.returncode != 0:
                    failures += 1
                    self.assertRegex(result.stderr, "space|full|room")
                (disk / "ballast").unlink()
                self.assert_recovers(project, before)
                shutil.rmtree(project.root)
            self.assertGreater(failures, 5)

    def run_again_with_a_small_disk(self):
        if subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", self.folder()], check=False).returncode:
            self.skipTest("needs a mount namespace of its own")
        result = subprocess.run(["unshare", "-rm", sys.executable, "-B", "-m", "unittest", self.id()], text=True,
                                env={**os.environ, "GALLEY_SMALL_DISK": str(self.folder())}, capture_output=True,
                                check=False)
        self.assertEqual(result.returncode, 0, result.stderr)
