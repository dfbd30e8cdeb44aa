"""What the first release stored. ../frozen/README.md says what each part is."""

import hashlib
import json
import shutil

from game import hashes_of, load_all
from project import FROZEN, Project, ProjectTest


class FirstRelease(ProjectTest):
    def test_nobody_has_changed_it(self):
        digests = json.dumps(Project(FROZEN).digests(), sort_keys=True)
        self.assertEqual(hashlib.sha256(digests.encode()).hexdigest()[:16], "e9b8bfe8ad14d45f")

    def test_its_project_cooks_over_its_game_data_to_the_same_names_and_ids(self):
        project = self.copy_of(FROZEN / "project")
        shutil.copytree(FROZEN / "cooked", project / "GameData")
        before = project.digests()
        for platform in ("mobile", "desktop"):
            project.cook("--strict", "--platform", platform)
        self.assertEqual(project.digests(), before)
        self.assertEqual({name: [asset["id"], asset["kind"]] for name, asset in project.assets().items()},
                         json.loads((FROZEN / "assets.json").read_text()))

    def test_its_paks_verify_and_take_a_patch_from_this_version(self):
        project = self.copy_of(FROZEN / "project")
        old, new = shutil.copytree(FROZEN / "paks", self.folder() / "old"), self.folder()
        shutil.copy(FROZEN / "update.pak", old)
        project.run("verify", old)
        project.cook()
        project.run("pack", "-o", new)
        project.run("patch", old, new, "-o", old / "next.pak")
        project.run("verify", old)

    def test_each_of_its_groups_takes_its_own_patches(self):
        project = self.copy_of(FROZEN / "project")
        owner = shutil.copytree(FROZEN / "paks", self.folder() / "owner")
        shutil.copy(FROZEN / "update.pak", owner)
        for update, changed in (("first", "start.lua"), ("second", "sign.note")):
            project.write(changed, "new text")
            project.cook()
            project.run("pack", "-o", new := self.folder())
            project.run("patch", owner, new, "-o", owner / f"{update}.pak")
            expected = hashes_of(project)
            loaded = load_all([*expected, "late.asset"], owner)
            self.assertRegex(loaded.hashes.pop("late.asset"), "^error")
            self.assertEqual((loaded.mount_errors, loaded.hashes), ([], expected))

        without = load_all(expected, *(owner / f"{name}.pak" for name in ("main", "update", "first", "second")))
        self.assertEqual(without.mount_errors, [])
        self.assertCountEqual([name for name, digest in without.hashes.items() if digest != expected[name]],
                              ["start.lua", "sounds/pcm.wav"])
        self.assertIn("another build", project.run("verify", new / "main.pak", owner / "quick.pak", code=1).stderr)


class PaksOfVersion2(ProjectTest):
    frozen = FROZEN.with_name("2")

    def test_nobody_has_changed_them(self):
        digests = json.dumps(Project(self.frozen).digests(), sort_keys=True)
        self.assertEqual(hashlib.sha256(digests.encode()).hexdigest()[:16], "02acfa566c771cd2")

    def test_they_verify_and_take_a_patch_from_this_version(self):
        project = self.copy_of(self.frozen / "project")
        old = shutil.copytree(self.frozen / "paks", self.folder() / "old")
        for patch in self.frozen.glob("update.*"):
            shutil.copy(patch, old)
        project.run("verify", old)
        project.cook("--frozen")
        project.run("pack", "-o", new := self.folder())
        project.run("patch", old, new, "-o", old / "next.pak")
        self.assertEqual(load_all(hashes_of(project), old).hashes, hashes_of(project))


class MeshesOfVersion2(ProjectTest):
    frozen = FROZEN.with_name("3")

    def test_nobody_has_changed_them(self) -> None:
        digests = json.dumps(Project(self.frozen).digests(), sort_keys=True)
        self.assertEqual(hashlib.sha256(digests.encode()).hexdigest()[:16], "88276a0204434c22")

    def test_info_and_export_show_what_the_version_adds(self) -> None:
        project = self.copy_of(self.frozen / "project")
        project.cook("--strict", "--frozen")
        mesh = project.json("info", "door.gltf")
        self.assertEqual({part["name"]: part["properties"] for part in mesh["parts"]},
                         {"hinge": {"range": [0, 90]}, "door": {"lock.id": 16777217, "lock.key": "brass"}})
        self.assertEqual(mesh["material_variants"],
                         [{"name": "Iron", "materials": [project.assets()["door.gltf#material/iron"]["id"]]}])
        self.assertEqual(project.json("info", "door.gltf#skeleton/skeleton")["joint_properties"],
                         {"hinge": {"range": [0, 90]}})

        project.run("export", "door.gltf", "-o", out := self.folder() / "door.glb")
        glb = out.read_bytes()
        gltf = json.loads(glb[20:20 + int.from_bytes(glb[12:16], "little")])
        primitive = gltf["meshes"][0]["primitives"][0]
        self.assertEqual([name for name in primitive["attributes"] if "COLOR" in name], ["_COLOR_0"])
        mapping = primitive["extensions"]["KHR_materials_variants"]["mappings"][0]
        self.assertEqual(gltf["materials"][mapping["material"]]["name"], "iron")
        self.assertEqual(gltf["scenes"][0]["extras"], {"indoors": True})
        self.assertEqual([node["extras"] for node in gltf["nodes"] if node.get("name") == "hinge"], [{"range": [0, 90]}])
