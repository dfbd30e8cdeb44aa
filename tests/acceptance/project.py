"""What the acceptance tests share. GALLEY names the program, and GALLEY_CORPUS the corpus, which may be absent."""

import hashlib
import json
import os
import shutil
import stat
import subprocess
import tempfile
import unittest
from pathlib import Path

from PIL import Image

GALLEY = os.environ["GALLEY"]
# A developer's own cache, cluster and secrets are none of the tests' business.
for name in [name for name in os.environ if name.startswith(("GALLEY_CACHE", "AWS_", "NOMAD_"))]:
    del os.environ[name]
CORPUS = Path(os.environ.get("GALLEY_CORPUS", "no corpus"))
SAMPLE_GAME = Path(__file__).resolve().parents[2] / "examples" / "sample-game"
FROZEN = Path(__file__).resolve().parents[1] / "frozen" / "1"
GALLEYS_OWN = (".galley", "GameData")


class Project:
    def __init__(self, root):
        self.root = root

    def __truediv__(self, path):
        return self.root / path

    def run(self, *arguments, code=0, env=None):
        result = subprocess.run([GALLEY, "-C", self.root, *arguments], capture_output=True, text=True,
                                env={**os.environ, **(env or {})}, timeout=300, check=False)
        assert code in (None, result.returncode), f"{arguments} gave {result.returncode}: {result.stderr}"
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def cook(self, *arguments, **options):
        report = self.json("cook", *arguments, **options)
        assert report["sources"] == sum(report[key] for key in ("cooked", "from_cache", "unchanged", "failed"))
        return report

    def assets(self):
        return {asset["name"]: asset for asset in self.json("list")}

    def write(self, path, text):
        (self / path).parent.mkdir(parents=True, exist_ok=True)
        (self / path).write_bytes(text.encode())

    def paint(self, path, colour, size=8):
        (self / path).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (size, size), colour).save(self / path)

    def digests(self, folder=""):
        """The hash of each file in `folder`. From the top, that is the sources and sidecars."""
        files = (file for file in (self / folder).rglob("*") if file.is_file())
        named = ((file.relative_to(self / folder), file) for file in files)
        return {str(name): hashlib.sha256(file.read_bytes()).hexdigest()
                for name, file in named if name.parts[0] not in GALLEYS_OWN}


class ProjectTest(unittest.TestCase):
    maxDiff = 2000

    def folder(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def copy_of(self, sources):
        root = self.folder() / "project"
        shutil.copytree(sources, root, ignore=shutil.ignore_patterns(*GALLEYS_OWN))
        for path in [root, *root.rglob("*")]:
            path.chmod(path.stat().st_mode | stat.S_IWUSR)
        return Project(root)

    def sample_art(self):
        """The sample game's models and textures, with nothing that depends on them."""
        project = self.copy_of(SAMPLE_GAME)
        for folder in ("configs", "levels", "scenery", "sounds"):
            shutil.rmtree(project / folder)
        return project

    def assert_equals_clean_cook(self, project):
        clean = self.copy_of(project.root)
        clean.cook()
        self.assertEqual(project.digests("GameData"), clean.digests("GameData"))
