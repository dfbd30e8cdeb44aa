"""A model's pictures decide what its materials get, so no result may outlast a change to one of them."""

import json

from PIL import Image
from project import Project, ProjectTest
from test_materials import write_glb

TRIANGLE = "mtllib wall.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl wall\nf 1/1 2/2 3/3\n"


class ModelPictures(ProjectTest):
    def setUp(self) -> None:
        self.project = Project(self.folder())
        self.project.write("models/wall.obj", TRIANGLE)

    def cook(self, material: str = "models/wall.obj#material/wall") -> tuple[dict[str, str], list[str]]:
        """Returns the texture of each role, and the severity of each diagnostic."""
        report = self.project.cook()
        self.assert_equals_clean_cook(self.project)
        names = {asset["id"]: asset["name"] for asset in self.project.assets().values()}
        exported = self.folder() / "material.json"
        self.project.run("export", material, "-o", exported)
        textures = json.loads(exported.read_text())["textures"]
        return ({role: names.get(texture["id"], "missing") for role, texture in textures.items()},
                [each["severity"] for each in report["diagnostics"] + report["notes"]])

    def test_a_picture_of_another_extension_stands_in_for_just_as_long_as_it_is_the_best(self) -> None:
        self.project.write("models/wall.mtl", "newmtl wall\nmap_Kd C:\\art\\Town.tga\n")
        self.assertEqual(self.cook()[1], ["warning"])
        self.project.paint("textures/Town.jpg", "red")
        self.assertEqual(self.cook(), ({"base_color": "textures/Town.jpg"}, ["note"]))
        self.project.paint("textures/Town.png", "green")
        self.assertEqual(self.cook(), ({"base_color": "textures/Town.png"}, ["note"]))
        self.project.paint("textures/Town.tga", "blue")
        self.assertEqual(self.cook(), ({"base_color": "textures/Town.tga"}, []))
        for gone, left in (("tga", "png"), ("png", "jpg")):
            for suffix in ("", ".meta"):
                (self.project / f"textures/Town.{gone}{suffix}").unlink()
            self.assertEqual(self.cook(), ({"base_color": f"textures/Town.{left}"}, ["note"]))

    def test_a_material_file_gets_only_the_picture_that_it_names(self) -> None:
        self.project.write("models/wall.mtl", "newmtl wall\n")
        self.project.write("oak.material", '[textures]\nbase_color = "oak.psd"\n')
        self.project.paint("oak.png", "brown")
        self.assertEqual(self.cook("oak.material")[1], ["warning"])

    def test_converted_maps_follow_their_picture(self) -> None:
        self.project.write("models/wall.mtl", "newmtl wall\n")
        write_glb(self.project / "a.glb", ["Gold"], edit=lambda gltf: gltf.update(
            images=[{"uri": "shine.png"}],
            materials=[{"name": "Gold", "extensions": {"KHR_materials_pbrSpecularGlossiness": {
                "diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": {"index": 0}}}}]))
        self.assertNotIn("base_color", self.cook("a.glb#material/Gold")[0])
        self.project.write("galley.toml", '[settings]\ncolor_format = "rgba8"\n')
        for colour in ((255, 226, 157), (250, 208, 192)):
            self.project.paint("shine.png", colour)
            out = self.folder() / "a.png"
            self.project.run("export", self.cook("a.glb#material/Gold")[0]["base_color"], "-o", out)
            with Image.open(out) as picture:
                self.assertEqual(picture.convert("RGB").getpixel((3, 3)), colour)
