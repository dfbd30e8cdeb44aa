"""Text files as editors and exporters save them give the clean file's bytes, or a message that names the cause."""

import re
import subprocess

from project import FROZEN, ProjectTest

SUFFIXES = (".toml", ".meta", ".level", ".prefab", ".asset", ".material", ".atlas", ".pipeline", ".gltf", ".obj", ".mtl",
            ".vert", ".frag", ".glsl")
HARMLESS = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "trailing blanks": lambda text: text.replace("\n", " \t \n") + "\n \n",
    "no last newline": str.rstrip,
    "all at once": lambda text: "\ufeff" + text.replace("\n", "  \r\n"),
}
ONE_OF_EACH = ("galley.toml", "wall.material.meta", "levels/field.level", "goblin.asset", "wall.material", "icons.atlas",
               "shaders/flat.pipeline", "models/flag.gltf", "models/hill.obj", "models/hill.mtl", "shaders/flat.vert", "shaders/tint.glsl")


def outputs(project):
    return {name: (asset["id"], asset["hash"], asset["dependencies"]) for name, asset in project.assets().items()}


class SavedForms(ProjectTest):
    def setUp(self):
        self.project = self.copy_of(FROZEN / "project")
        self.project.cook("--strict")
        self.clean = outputs(self.project)

    def assert_same_or_told(self, name, content, cause):
        original = (self.project / name).read_bytes()
        self.assertNotEqual(content, original)
        (self.project / name).write_bytes(content)
        result = self.project.run("cook", code=None)
        try:
            if result.returncode == 0:
                self.assertEqual(outputs(self.project), self.clean)
            else:
                self.assertRegex(result.stderr, f"(?s){re.escape(name.split('/')[-1])}.*{cause}")
            self.assertEqual((self.project / name).read_bytes(), content)
        finally:
            (self.project / name).write_bytes(original)

    def test_marks_line_ends_and_blanks_change_nothing(self):
        for form, save in HARMLESS.items():
            with self.subTest(form):
                project = self.copy_of(self.project.root)
                for file in project.root.rglob("*"):
                    if file.suffix in SUFFIXES:
                        file.write_bytes(save(file.read_text()).encode())
                project.cook("--strict")
                self.assertEqual(outputs(project), self.clean)

    def test_utf_16_with_or_without_its_mark(self):
        for name in ONE_OF_EACH:
            for encoding, mark in (("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff"), ("utf-16-le", ""), ("utf-16-be", "")):
                with self.subTest(name, encoding=encoding, mark=mark):
                    self.assert_same_or_told(name, (mark + (self.project / name).read_text()).encode(encoding), "UTF-16")

    def test_numbers_written_with_a_decimal_comma(self):
        for name, number in (("galley.toml", "0.1"), ("models/hill.obj.meta", "0.001"), ("goblin.asset", "4.5"),
                             ("levels/field.level", "9.5"), ("levels/field.level", "20.0, 0.5, 2.5"), ("wall.material", "0.75"),
                             ("wall.material", "1.0, 0.5, 0.25"), ("models/flag.gltf", "0.5, \"r"), ("models/flag.gltf", "[0, 1.0, 0]"),
                             ("levels/field.level", "22.5"), ("models/hill.obj", "."),
                             ("models/hill.mtl", "0.5 0.25 0.125")):
            with self.subTest(name, number=number):
                text = (self.project / name).read_text()
                self.assert_same_or_told(name, text.replace(number, number.replace(".", ",")).replace(",mtl", ".mtl").encode(), "comma")

    def test_a_blank_after_a_backslash_still_continues_a_shaders_line(self):
        text = "#version 450\n#define PLACE \\\n  vec4(1.0)\nvoid main() { gl_Position = PLACE; }\n"
        self.project.write("a.vert", text)
        self.project.write("b.vert", HARMLESS["trailing blanks"](text))
        self.project.cook("--strict")
        self.assertEqual(outputs(self.project)["a.vert"][1], outputs(self.project)["b.vert"][1])

    def test_every_text_format_of_models_names_utf_16(self):
        for name, text in (("a.ply", "ply\n"), ("a.stl", "solid a\n" * 20), ("a.fbx", "; FBX 7.4.0 project file\n")):
            (self.project / name).write_text(text, encoding="utf-16")
        self.assertEqual([each["message"] for each in self.project.cook(code=1)["diagnostics"]], ["the file is UTF-16 text"] * 3)

    def test_an_empty_materials_file_is_not_passed_in_silence(self):
        self.project.write("models/hill.mtl", "")
        self.assertIn('"hill.mtl" is an empty file', self.project.run("cook", "--strict", code=1).stderr)

    def test_a_cook_under_a_locale_with_a_decimal_comma(self):
        locales = self.folder()
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", locales / "de_DE.UTF-8"], check=True)
        german = {"LOCPATH": str(locales), "LC_ALL": "de_DE.UTF-8"}
        self.assertEqual(subprocess.check_output(["locale", "decimal_point"], env=german), b",\n")
        project = self.copy_of(self.project.root)
        project.cook("--strict", env=german)
        self.assertEqual(outputs(project), self.clean)
