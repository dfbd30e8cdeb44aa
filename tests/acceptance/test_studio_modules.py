"""The program of examples/custom-importer: a studio's own galley, whose kinds can do what the built-in ones can."""

import json
import os
import struct
import subprocess
import urllib.request
from pathlib import Path

from project import GALLEY, Project, ProjectTest

STUDIO = Path(GALLEY).with_name("custom-importer")
EDITOR = Path(GALLEY).with_name("custom-editor")
LEVEL = """[skyline]
columns = 4
[bvh]
[[actors]]
id = "3f2b8c1e-5d47-4a90-b6e3-0c9a7d215f68"
mesh = "builtin:cube"
position = [2, 3, 0]
"""


class StudioProject(Project):
    def run(self, *arguments, code=0, env=None):
        result = subprocess.run([STUDIO, "-C", self.root, *arguments], capture_output=True, text=True, timeout=300,
                                env={**os.environ, **(env or {})}, check=False)
        assert code in (None, result.returncode), f"{arguments} gave {result.returncode}: {result.stderr}"
        return result

    def cooked(self, name):
        return (self / "GameData/desktop" / self.assets()[name]["hash"]).read_bytes()


class StudioModules(ProjectTest):
    def setUp(self):
        self.project = StudioProject(self.sample_art().root)
        self.project.write("sunset.palette", "#ff8000\r\n#102030\r\n")

    def test_the_plain_galley_does_not_take_its_assets_out_of_the_game(self):
        plain = Project(self.project.root)
        self.project.cook()
        for command in ("cook", "watch"):
            self.assertIn('sunset.palette was cooked by the importer "palette-text"', plain.run(command, code=2).stderr)
        self.assertIn("sunset.palette", self.project.assets())
        self.assertEqual(self.project.cook()["cooked"], 0)

        self.project.write("galley.toml", 'ignore = ["*.palette"]')
        plain.cook()
        self.assertNotIn("sunset.palette", self.project.assets())

    def test_its_kind_cooks_beside_the_built_in_ones_and_every_command_knows_it(self):
        self.project.write("sunset.palette.meta", "[settings]\nopacity = 128\n")
        self.project.cook()
        self.assertEqual(self.project.cooked("sunset.palette").hex(), "ff80008010203080")
        self.assertIn("props/barrel.obj", self.project.assets())

        info = self.project.json("info", "sunset.palette")
        self.assertEqual(info["colours"], 2)
        self.assertEqual(info["effective_settings"]["opacity"]["value"], 128)
        picture = self.folder() / "sunset.pam"
        self.project.run("export", "sunset.palette", "-o", picture)
        self.assertTrue(picture.read_bytes().startswith(b"P7\nWIDTH 2\n"))
        opacity = self.project.json("schema", "sidecar")["definitions"]["settings"]["properties"]["opacity"]
        self.assertEqual((opacity["default"], opacity["maximum"]), (255, 255))

        self.project.run("mv", "sunset.palette", "dusk.palette")
        self.project.run("reimport", "dusk.palette")
        self.project.run("gc")
        self.project.run("verify", "--determinism")
        self.project.run("pack", "-o", self.folder())
        self.assertEqual(self.project.cook()["jobs"], {})

    def test_an_error_in_its_worker_task_names_the_file_and_the_line(self):
        self.project.write("bad.palette", "#000000\nred\n")
        self.assertIn('bad.palette:2: error: "red" is not a colour', self.project.run("cook", code=1).stderr)
        self.assertIn("sunset.palette", self.project.assets())

    def test_its_bake_is_switched_on_by_a_table_of_the_level(self):
        self.project.write("town.level", LEVEL)
        self.project.cook()
        self.assertEqual(struct.unpack("<4f", self.project.cooked("town.level#skyline/baked")), (0, 3.5, 3.5, 0))
        assets = self.project.assets()
        self.assertIn(assets["town.level#skyline/baked"]["id"], assets["town.level"]["dependencies"])
        self.assertEqual(self.project.json("info", "town.level")["bvh"], assets["town.level#bvh/baked"]["id"])
        self.project.run("place", "town.level", "builtin:cube")

        self.project.write("town.level", LEVEL.replace("columns = 4", "columns = 0"))
        self.assertIn("town.level:2: error: columns cannot be 0", self.project.run("cook", code=1).stderr)

    def test_the_dashboard_has_its_colour_and_icon(self):
        with subprocess.Popen([STUDIO, "watch", self.project.root, "--ui", "0"], stdout=subprocess.PIPE,
                              text=True) as watch:
            try:
                url = watch.stdout.readline().split()[-1]
                watch.stdout.readline()
                opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                with opener.open(url + "api/state", timeout=60) as answer:
                    looks = {look["kind"]: look for look in json.load(answer)["looks"]}
            finally:
                watch.kill()
        self.assertEqual(looks["palette"]["color"], "#d1568c")
        self.assertTrue(looks["palette"]["icon"].startswith("M4 6"))
        self.assertEqual(looks["texture"]["color"], "#4a9bdc")

    def test_an_editor_runs_the_same_modules(self):
        self.assertIn("sunset.palette: read 2 colours", subprocess.check_output([EDITOR, self.project.root], text=True))
        self.assertEqual(self.project.cooked("sunset.palette").hex(), "ff8000ff102030ff")
        self.assertEqual(self.project.cook()["jobs"], {})
