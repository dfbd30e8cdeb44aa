"""The JSON Schemas say what galley itself does."""

import re
import tomllib

from adoption import ROOT
from jsonschema import Draft7Validator
from project import SAMPLE_GAME, Project, ProjectTest

FILES = {"project": "galley.toml", "sidecar": "a.png.meta"}


def tables_in(schema):
    if "properties" in schema:
        yield set(schema["properties"])
        for inner in schema["properties"].values():
            yield from tables_in(inner.get("items", inner))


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

    def test_each_list_of_keys_in_the_parsers_is_a_table_in_a_schema(self):
        for name, parser in (("project", "project_config.cpp"), ("sidecar", "sidecar.cpp")):
            lists = re.findall(r"CheckKeys\([^{)]*\{([^}]*)\}", (ROOT / "src/pipeline/config" / parser).read_text())
            self.assertTrue(lists)
            for keys in lists:
                self.assertIn(set(re.findall(r"\w+", keys)), list(tables_in(self.schemas[name])))

    def test_the_manual_lists_each_limit_that_the_schema_and_the_parser_take(self):
        keys = self.schemas["project"]["properties"]["limits"]["properties"]
        self.assertEqual(self.errors("project", "[limits]\n" + "".join(f"{key} = 4000\n" for key in keys)), [])
        table = (ROOT / "docs/settings.md").read_text().split("### Limits")[1].split("\n#")[0]
        self.assertEqual(set(re.findall(r"`(\w+)`", "".join(re.findall(r"^\| `[^|]*", table, re.MULTILINE)))), set(keys))

    def test_both_accept_and_refuse_the_same_values(self):
        for schema in self.schemas.values():
            Draft7Validator.check_schema(schema)
        cases = {
            "project": {(SAMPLE_GAME / "galley.toml").read_text(): True, "version = 2": False, "ignore = 'a'": True, "ignore = ['']": False,
                        "[[rules]]\nmatch = ['a']\nmobile.max_size = 64": True, "[[rules]]\nmax_size = 64": False,
                        "settings.defines = {A = 1, B = 'x'}": True, "settings.defines = 1": False,
                        "pack.may_move_to_main = ['a/']": True, "pack.may_move_to_main = true": False,
                        "pack.level = 19": True, "pack.level = 20": False, "namespace = 'mine'": False},
            "sidecar": {(SAMPLE_GAME / "props/crate.gltf.meta").read_text().split("[settings]")[0]: True, "name = 'a#b'": False,
                        "settings.format = 'bc7'": True, "settings.format = 'bc8'": False, "settings.alpha_cutoff = 0.5": True,
                        "settings.alpha_cutoff = 2": False, "settings.max_size = '64'": False, "settings.console.max_size = 64": False}}
        for name, texts in cases.items():
            for text, is_valid in texts.items():
                self.assertEqual((self.is_valid(name, text), not self.errors(name, text)), (is_valid, is_valid), text)
