"""Materials as files, slots that are mapped to them, and what a re-export of a model leaves alone."""

import io
import json
import struct

from PIL import Image
from project import Project, ProjectTest


def write_glb(path, materials, clips=None, edit=lambda gltf: None):
    """A triangle for each material, each with an embedded image. `clips` maps names to how far they move,
    and `edit` may change the JSON."""
    data = bytearray()
    gltf = {"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": []}]}

    def add(key, item):
        gltf.setdefault(key, []).append(item)
        return len(gltf[key]) - 1

    def view(content):
        index = add("bufferViews", {"buffer": 0, "byteOffset": len(data), "byteLength": len(content)})
        data.extend(content + bytes(-len(content) % 4))
        return index

    def floats(numbers, width):
        return add("accessors", {"bufferView": view(struct.pack(f"<{len(numbers)}f", *numbers)), "componentType": 5126,
                                 "count": len(numbers) // width, "type": "VEC3" if width == 3 else "SCALAR"})

    for name, reach in (clips or {}).items():
        add("animations", {"name": name, "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
                           "samplers": [{"input": floats([0, 1], 1), "output": floats([0, 0, 0, reach, 0, 0], 3)}]})
    for name in materials:
        png = io.BytesIO()
        Image.new("RGB", (8, 8), (ord(name[0]), 0, 0)).save(png, "PNG")
        texture = add("textures", {"source": add("images", {"bufferView": view(png.getvalue())})})
        material = add("materials", {"name": name, "pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}})
        gltf["meshes"][0]["primitives"].append(
            {"attributes": {"POSITION": floats([0, 0, 0, 1, 0, 0, 0, 1, ord(name[0])], 3)}, "material": material})

    gltf["buffers"] = [{"byteLength": len(data)}]
    edit(gltf)
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON") + text +
                     struct.pack("<I4s", len(data), b"BIN\0") + data)


class Materials(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())
        write_glb(self.project / "props/chest.glb", ["Wood", "Iron.001"])
        self.project.paint("materials/bumps.png", (128, 128, 255))
        (self.project / "materials/oak.material").write_text('[textures]\nnormal = "bumps.png"\n')

    def uses(self, name):
        assets = self.project.assets()
        names = {asset["id"]: asset["name"] for asset in assets.values()}
        return [names[dependency] for dependency in assets[name]["dependencies"]]

    def ids(self):
        return {name: asset["id"] for name, asset in self.project.assets().items()}

    def map_slots(self, text):
        (self.project / "props/chest.glb.meta").write_text("[settings.materials]\n" + text)

    def test_a_file_gives_a_material_and_its_textures_their_usage(self):
        with open(self.project / "materials/oak.material", "a") as file:
            file.write("[parameters]\ngrain = [0.1, 2]\nvarnished = true\n")
        self.project.cook()
        info = self.project.json("info", "materials/oak.material")
        self.assertEqual(info["parameters"], {"grain": [0.1, 2], "varnished": True})
        self.assertEqual(self.project.json("info", info["textures"]["normal"]["id"])["usage"], "normal")

    def test_a_sidecar_maps_a_slot_by_path(self):
        self.map_slots('Iron.001 = "../materials/oak.material"')
        self.assertEqual(self.project.cook()["diagnostics"], [])
        self.assertEqual(self.uses("props/chest.glb"), ["props/chest.glb#material/Wood", "materials/oak.material"])
        self.assertNotIn("props/chest.glb#material/Iron.001", self.project.assets())

        (self.project / "materials/oak.material").write_text('roughness = 0.5\n[textures]\nnormal = "bumps.png"\n')
        self.assertEqual(self.project.cook()["jobs"], {"material": 1})

    def test_a_rule_maps_a_slot_from_the_projects_folder(self):
        (self.project / "galley.toml").write_text('[[rules]]\nmatch = "*.glb"\nmaterials.Wood = "/materials/oak.material"')
        self.project.cook()
        self.assertEqual(self.uses("props/chest.glb")[0], "materials/oak.material")

    def test_ids_lead_to_the_material_and_back_to_the_models_own_image(self):
        self.project.cook()
        ids, image = self.ids(), "props/chest.glb#texture/Wood.base_color"
        (self.project / "materials/oak.material").write_text(f'textures.occlusion = "asset:{ids[image]}"')
        with open(self.project / "props/chest.glb.meta", "a") as file:
            file.write(f'[settings.materials]\nWood = "asset:{ids["materials/oak.material"]}"\n')
        self.assertEqual(self.project.cook()["diagnostics"], [])
        self.assertEqual(self.uses("props/chest.glb")[0], "materials/oak.material")
        self.assertEqual(self.uses("materials/oak.material"), [image])
        self.assertEqual(self.project.json("info", image)["usage"], "data")
        self.assert_equals_clean_cook(self.project)

    def test_a_name_that_matches_no_slot_gets_a_warning_that_lists_them(self):
        self.map_slots('wood = "../materials/oak.material"')
        (warning,) = self.project.cook()["diagnostics"]
        self.assertIn('materials.wood matches no material slot: the slots are "Wood", "Iron.001"', warning["message"])

    def test_a_missing_material_fails_the_model_until_it_appears(self):
        self.map_slots('Wood = "elm.material"')
        self.assertIn("elm.material", self.project.cook(code=1)["diagnostics"][0]["message"])
        (self.project / "props/elm.material").write_text("roughness = 1")
        self.project.cook()

    def test_a_misspelt_table_names_the_nearest(self):
        (self.project / "props/chest.glb.meta").write_text('[settings.material]\nWood = "a.material"')
        self.assertIn('did you mean "materials"?', self.project.cook(code=1)["diagnostics"][0]["message"])

    def test_a_re_export_in_another_order_keeps_ids(self):
        write_glb(self.project / "props/chest.glb", ["Wood", "Iron"], {"open": 1, "shut": 2})
        self.project.cook()
        before = self.project.assets()
        write_glb(self.project / "props/chest.glb", ["Brass", "Iron", "Wood"], {"rattle": 3, "shut": 2, "open": 1})
        self.project.cook()
        after = self.project.assets()
        self.assertIn("props/chest.glb#animation/open", before)
        for name, asset in before.items():
            self.assertEqual(after[name]["id"], asset["id"], name)
            if name != "props/chest.glb":
                self.assertEqual(after[name]["hash"], asset["hash"], name)

    def test_an_edit_to_one_clip_cooks_that_clip_alone(self):
        write_glb(self.project / "props/chest.glb", ["Wood"], {"open": 1, "shut": 2})
        self.project.cook()
        write_glb(self.project / "props/chest.glb", ["Wood"], {"open": 5, "shut": 2})
        self.assertEqual(self.project.cook()["jobs"], {"animation": 1})
