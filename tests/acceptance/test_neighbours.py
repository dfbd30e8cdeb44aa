"""Files that lie around a source: other models' textures, sidecars in another case, other tools' files."""

import shutil
import struct

from project import Project
from watching import WatchTest

QUAD = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n"
SOME_ID = "0c5b1f0e-7a43-4a5e-9d1b-52c8e6a0f3d1"
UNITY_META = "fileFormatVersion: 2\nguid: 0123456789abcdef0123456789abcdef\n"


class Neighbours(WatchTest):
    def setUp(self):
        self.project = Project(self.folder())

    def model(self, path, texture):
        name = path.rpartition("/")[2]
        self.project.write(f"{path}.mtl", f"newmtl m\nmap_Kd {texture}\n")
        self.project.write(f"{path}.obj", f"mtllib {name}.mtl\n{QUAD}")

    def texture_of(self, model):
        assets = self.project.assets()
        [texture] = assets[f"{model}.obj#material/m"]["dependencies"]
        return next(name for name, asset in assets.items() if asset["id"] == texture)

    def wait_for(self, source):
        while self.events.get(timeout=60)["path"] != source:
            pass

    def messages(self, code=0):
        return [f"{each['path']}: {each['message']}" for each in self.project.cook(code=code)["diagnostics"]]


class SearchByName(Neighbours):
    def test_a_model_does_not_take_its_neighbours_texture(self):
        for barrel, picture in (("barrel/barrel", "barrel"), ("barrel/source/barrel", "barrel/textures"),
                                ("crate/lid/lid", "crate/lid")):
            with self.subTest(barrel):
                self.project = Project(self.folder())
                self.model("props/crate/crate", r"C:\ann\textures\diffuse.png")
                self.model(f"props/{barrel}", "diffuse.png")
                self.project.paint(f"props/{picture}/diffuse.png", "brown")

                [warning] = self.messages()
                self.assertRegex(warning, "props/crate/crate.obj.*diffuse.png.*placeholder")
                self.assertRegex(self.texture_of("props/crate/crate"), "^builtin:")
                self.assertEqual(self.texture_of(f"props/{barrel}"), f"props/{picture}/diffuse.png")

    def test_watch_follows_a_folder_that_becomes_a_models_and_stops_being_one(self):
        self.model("props/crate/crate", "diffuse.png")
        self.project.paint("props/barrel/diffuse.png", "brown")
        self.start()
        self.assertEqual(self.texture_of("props/crate/crate"), "props/barrel/diffuse.png")

        self.project.write("props/barrel/barrel.obj", QUAD)
        self.wait_for("props/crate/crate.obj")
        self.assertRegex(self.texture_of("props/crate/crate"), "^builtin:")
        (self.project / "props/barrel/barrel.obj").unlink()
        self.wait_for("props/crate/crate.obj")
        self.assertEqual(self.texture_of("props/crate/crate"), "props/barrel/diffuse.png")

    def test_import_does_not_bring_a_neighbours_texture(self):
        target, self.project = self.project, Project(self.folder())
        self.model("crate", "diffuse.png")
        self.model("barrel/barrel", "diffuse.png")
        self.project.paint("barrel/diffuse.png", "brown")

        self.assertCountEqual(target.json("import", self.project / "crate.obj")["imported"], ["crate.obj", "crate.mtl"])


class LetterCase(Neighbours):
    def test_a_sidecar_in_another_case_gives_its_id_and_settings_with_a_warning(self):
        for sidecar in ("art/Crate.png.meta", "Art/crate.png.meta", "art/crate.png.META", "art/CRATE.PNG.META"):
            with self.subTest(sidecar):
                self.project = Project(self.folder())
                self.project.paint("art/crate.png", "brown", size=32)
                self.project.write(sidecar, f'version = 1\nid = "{SOME_ID}"\n[settings]\nmax_size = 8\n')
                before = self.project.digests()

                for _ in range(2):
                    [warning] = self.messages()
                    self.assertIn(sidecar, warning)
                info = self.project.json("info", "art/crate.png")
                self.assertEqual((info["id"], info["width"]), (SOME_ID, 8))
                self.assertEqual(self.project.digests(), before)

                (self.project / sidecar).rename(self.project / "art/crate.png.meta")
                self.assertEqual(self.messages(), [])

    def test_import_brings_a_sidecar_in_another_case(self):
        outside = Project(self.folder())
        outside.paint("crate.png", "brown", size=32)
        outside.write("Crate.png.meta", f'version = 1\nid = "{SOME_ID}"\n[settings]\nmax_size = 8\n')
        self.project.run("import", outside / "crate.png")

        info = self.project.json("info", "crate.png")
        self.assertEqual((info["id"], info["width"]), (SOME_ID, 8))

    def test_watch_follows_a_rename_that_changes_only_the_case(self):
        self.project.paint("Crate.png", "brown", size=32)
        self.start()
        first_id = self.project.assets()["Crate.png"]["id"]
        (self.project / "Crate.png").rename(self.project / "crate.png")
        self.expect("removed Crate.png", "cooked crate.png")
        with (self.project / "Crate.png.meta").open("a") as sidecar:
            sidecar.write("[settings]\nmax_size = 8\n")
        self.expect("cooked crate.png")

        info = self.project.json("info", "crate.png")
        self.assertEqual((info["id"], info["width"]), (first_id, 8))
        self.stop()

    def test_two_sources_that_differ_only_in_case_get_a_warning(self):
        self.project.paint("art/wall.png", "gray")
        self.project.paint("Art/Wall.png", "red")

        [warning] = self.messages()
        self.assertRegex(warning, "art/wall.png.*Art/Wall.png.*case")
        self.assertEqual(len({asset["id"] for asset in self.project.assets().values()}), 2)


class OtherTools(Neighbours):
    def setUp(self):
        super().setUp()
        self.model("Pack/crate", "wood.png")
        self.project.paint("Pack/wood.png", "brown", size=32)
        self.project.write("Pack/crate.prefab", "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n")
        self.project.write("Pack/rules.asset", "\ufeff%YAML 1.1\r\n")
        (self.project / "Pack/Terrain.asset").write_bytes(struct.pack(">5I", 90, 900, 17, 100, 0) + b"2019.4.1f1\0")
        self.project.write("Pack/common.hlsl", "float Half(float x) { return x / 2; }\n")
        for file in [self.project / "Pack", *(self.project / "Pack").iterdir()]:
            file.with_name(file.name + ".meta").write_text(UNITY_META)
        self.theirs = self.project.digests()

    def tool_notes(self, report):
        return [each["message"] for each in report["notes"] if ".meta" in each["message"]]

    def test_the_art_cooks_and_one_note_names_the_tool(self):
        for _ in range(2):
            report = self.project.cook("--strict")
            self.assertEqual((report["sources"], report["diagnostics"]), (2, []))
            [note] = self.tool_notes(report)
            self.assertIn("Unity", note)
        self.assertEqual(self.texture_of("Pack/crate"), "Pack/wood.png")
        self.assertLessEqual(self.theirs.items(), self.project.digests().items())

    def test_ids_and_settings_survive_an_edit_and_a_fresh_checkout(self):
        self.project.cook()
        first_id = self.project.assets()["Pack/wood.png"]["id"]
        self.project.paint("Pack/wood.png", "red", size=32)
        with (self.project / "Pack/wood.png.galley").open("a") as sidecar:
            sidecar.write("[settings]\nmax_size = 8\n")

        checkout = self.copy_of(self.project.root)
        checkout.cook("--frozen")
        info = checkout.json("info", "Pack/wood.png")
        self.assertEqual((info["id"], info["width"]), (first_id, 8))

    def test_a_move_by_either_tool_keeps_the_id(self):
        self.project.cook()
        first_id = self.project.assets()["Pack/wood.png"]["id"]
        self.project.run("mv", "Pack/wood.png", "Pack/oak.png")
        for suffix in ("", ".meta"):
            shutil.move(self.project / f"Pack/oak.png{suffix}", self.project / f"Pack/pine.png{suffix}")

        self.assertEqual(self.messages(), [])
        self.assertEqual(self.project.assets()["Pack/pine.png"]["id"], first_id)
        self.assertEqual((self.project / "Pack/pine.png.meta").read_text(), UNITY_META)
        self.assertIn(first_id, (self.project / "Pack/pine.png.galley").read_text())

    def test_the_id_stays_when_unity_overwrites_galleys_sidecar(self):
        self.project.paint("wall.png", "gray")
        self.project.cook()
        first_id = self.project.assets()["wall.png"]["id"]
        self.project.write("wall.png.meta", UNITY_META)

        self.assertEqual(self.messages(), [])
        self.assertIn(first_id, (self.project / "wall.png.galley").read_text())

    def test_other_engines_are_named_too(self):
        for tool, text in (("Cocos", '{\n  "uuid": "1",\n  "subMetas": {}\n}'), ("another tool", '{"guid": 1}'),
                           ("Bevy", '(\n    meta_format_version: "1.0",\n)')):
            with self.subTest(tool):
                project = Project(self.folder())
                project.paint("wall.png", "gray")
                project.write("wall.png.meta", text)
                [note] = self.tool_notes(project.cook())
                self.assertIn(tool, note)
                self.assertEqual((project / "wall.png.meta").read_text(), text)


class IgnoredFolders(Neighbours):
    def test_a_file_in_one_is_blamed_on_ignore_until_that_changes(self):
        self.project.write("galley.toml", 'ignore = ["raw/"]\n[settings]\ninclude_paths = ["raw"]\n')
        self.project.paint("raw/icon.png", "gray")
        self.project.write("raw/common.glsl", "const float kHalf = 0.5;\n")
        self.project.write("icons.atlas", 'version = 1\nsprites = "raw/*.png"\n')
        self.project.write("wall.material", 'version = 1\n[textures]\nbase_color = "raw/icon.png"\n')
        for name, include in (("near", "raw/common.glsl"), ("far", "common.glsl")):
            self.project.write(f"{name}.frag", f'#version 450\n#include "{include}"\nvoid main() {{}}\n')

        messages = self.messages(code=1)
        self.assertEqual(len(messages), 4)
        for message in messages:
            self.assertIn("`ignore` in galley.toml", message)
        self.project.write("galley.toml", '[settings]\ninclude_paths = ["raw"]\n')
        self.assertEqual(self.messages(), [])
