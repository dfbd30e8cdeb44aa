"""The JSON Schemas say what galley itself does."""

import json
import subprocess
import sys
import tomllib

from adoption import ROOT
from jsonschema import Draft7Validator
from project import GALLEY, SAMPLE_GAME, Project, ProjectTest

FILES = {"project": "galley.toml", "sidecar": "a.png.meta", "level": "a.level", "texture": "a.texture"}


class Schemas(ProjectTest):
    def setUp(self):
        self.schemas = {name: Project(self.folder()).json("schema", name) for name in FILES}

    def errors(self, name, text):
        project = Project(self.folder())
        project.paint("a.png", "red")
        project.write(FILES[name], text)
        return [each for each in project.json("cook", "--cache", "off", code=None)["diagnostics"] if each["severity"] == "error"]

    def is_valid(self, name, text):
        return Draft7Validator(self.schemas[name]).is_valid(tomllib.loads(text))

    def test_the_manuals_tables_and_quoted_code_are_those_that_the_declarations_give(self):
        checked = subprocess.run([sys.executable, ROOT / "tools/manual.py", GALLEY], capture_output=True, text=True, check=False)
        self.assertEqual(checked.returncode, 0, checked.stdout + checked.stderr)

    def test_every_setting_and_key_has_a_description_and_a_default(self):
        def check(table, place):
            for name, key in table.get("properties", {}).items():
                inner = key.get("items", key)
                self.assertIn("description", key, f"{place}.{name}")
                self.assertTrue("properties" in inner or {"default", "defaultText"} & set(key), f"{place}.{name}")
                check(inner, f"{place}.{name}")

        for name, schema in self.schemas.items():
            check(schema, name)
        check(self.schemas["project"]["definitions"]["settings"], "settings")

    def test_every_default_that_a_schema_gives_cooks_as_no_setting_does(self):
        plain, spelt = self.copy_of(SAMPLE_GAME), self.copy_of(SAMPLE_GAME)
        settings = self.schemas["project"]["definitions"]["settings"]["properties"]
        defaults = [f"{name} = {json.dumps(key['default'])}" for name, key in settings.items() if "default" in key]
        self.assertGreater(len(defaults), 30)
        plain.write("galley.toml", "")
        spelt.write("galley.toml", "[settings]\n" + "\n".join(defaults))
        for project in (plain, spelt):
            project.cook("--quality", "fast")
        self.assertEqual(*({name: asset["hash"] for name, asset in each.assets().items()} for each in (plain, spelt)))

    def test_the_schema_refuses_a_wrong_cache_mode_even_where_galley_only_warns(self):
        self.assertTrue(self.is_valid("project", "cache.mode = 'read-only'"))
        self.assertFalse(self.is_valid("project", "cache.mode = 'read'"))

    def test_both_accept_and_refuse_the_same_values(self):
        for schema in self.schemas.values():
            Draft7Validator.check_schema(schema)
        cases = {
            "project": {(SAMPLE_GAME / "galley.toml").read_text(): True, "version = 2": False, "ignore = 'a'": True, "ignore = ['']": False,
                        "[[rules]]\nmatch = ['a']\nmobile.max_size = 64": True, "[[rules]]\nmax_size = 64": False,
                        "settings.defines = {A = 1, B = 'x'}": True, "settings.defines = 1": False,
                        "pack.may_move_to_main = ['a/']": True, "pack.may_move_to_main = true": False,
                        "pack.level = 19": True, "pack.level = 20": False, "namespace = 'mine'": False,
                        "platforms.pocket.base = 'mobile'\nsettings.pocket.max_size = 64": True, "platforms.pocket.base = 'phone'": False,
                        "[platforms.pocket]": False, "platforms.Pocket.base = 'mobile'": False, "settings.pocket.size = 64": False,
                        "limits.nesting = 31": False, "cache.timeout_seconds = 0": False, "farm.workers = 3": True, "settings.hdr_format = 'bc7'": False},
            "level": {"[navmesh]\nenabled = false\nmax_slope = 30": True, "navmesh.max_slope = 90": False, "navmesh.slope = 3": False,
                      "[[lights]]\ntype = 'sun'\ncolor = [1, 0.5, 0]": True, "[[lights]]\ncolor = [1, 1, 1]": False,
                      "[[lights]]\ntype = 'sky'\ncolor = [1, 1]": False, "[[actors]]\nname = 'a'": False,
                      "[[actors]]\nid = '3f2b8c1e-5d47-4a90-b6e3-0c9a7d215f68'\nscale = 2": True},
            "texture": {"version = 1\nusage = 'data'\nr = 'a.png'\ngreen = 0.5": True, "version = 2\nr = 'a.png'": False, "usage = 'data'": False,
                        "rgb = {source = 'a.png', channel = 'BGR', invert = true}": True, "rgb = {source = 'a.png', channel = 'bg'}": False,
                        "r = {source = 'a.png', channel = 'Alpha'}": True, "r = {channel = 'a'}": False, "r = 'a.png'\nred = 1": False,
                        "rg = [0, 1]\nb = 'a.png'": True, "rg = [0, 1, 1]\nb = 'a.png'": False, "r = 'a.png'\ng = 128": False,
                        f"cube = {['a.png'] * 6}": True, "cube = ['a.png']": False, "volume = ['a.png']": True, "array = []": False,
                        "array = ['a.png']\nr = 1": False, "array = ['a.png']\nvolume = ['a.png']": False, "r = 'a.png'\nformat = 'bc7'": False},
            "sidecar": {(SAMPLE_GAME / "props/crate.gltf.meta").read_text().split("[settings]")[0]: True, "name = 'a#b'": False,
                        "settings.format = 'bc7'": True, "settings.format = 'bc8'": False, "settings.alpha_cutoff = 0.5": True,
                        "settings.alpha_cutoff = 2": False, "settings.max_size = '64'": False, "[[rules]]\nmatch = 'texture/*'\nmips = false": True,
                        "[[rules]]\nmips = false": False}}
        for name, texts in cases.items():
            for text, is_valid in texts.items():
                self.assertEqual((self.is_valid(name, text), not self.errors(name, text)), (is_valid, is_valid), text)
