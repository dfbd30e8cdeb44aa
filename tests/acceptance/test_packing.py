"""One texture from several pictures: .texture files, and the setting pack_maps."""

import json

import numpy as np
from PIL import Image
from test_float_sources import ACES, ACES_TO_SRGB, exr, rgba
from test_materials import write_glb
from test_model_pictures import TRIANGLE
from test_texture_kinds import Textures


def noise(seed, *shape, dtype=np.uint8):
    return np.random.RandomState(seed).randint(1, np.iinfo(dtype).max, shape or (8, 8)).astype(dtype)


def flat(*value, side=8):
    return np.full((side, side, len(value)), value, np.uint8).squeeze()


class Packing(Textures):
    SETTINGS = ""

    def setUp(self):
        super().setUp()
        self.project.write("galley.toml", "[settings]\nexact = true\n" + self.SETTINGS)

    def messages(self, code=0):
        report = self.project.cook(code=code)
        return [(each["severity"], each["path"], each["message"]) for each in report["diagnostics"] + report["notes"]]

    def assert_holds(self, name, *channels):
        expected = np.dstack([np.broadcast_to(channel, (8, 8)) if np.ndim(channel) < 3 else channel
                              for channel in channels])
        np.testing.assert_array_equal(self.cooked(name).decode(), expected, name)

    def usage(self, name):
        return self.project.json("info", name)["usage"]

    def roles(self, material):
        """Returns the name of each role's texture, and the whole material."""
        names = {asset["id"]: asset["name"] for asset in self.project.assets().values()}
        exported = json.loads(self.exported(material, "json").read_text())
        return {role: names.get(texture["id"]) for role, texture in exported["textures"].items()}, exported


class TextureFiles(Packing):
    def test_channels_come_from_pictures_and_constants_and_are_data(self):
        ao, color = noise(1), noise(2, 8, 8, 4)
        self.put("ao.png", ao)
        self.put("maps/color.png", color)
        self.put("red.png", np.dstack([ao, 0 * ao, 0 * ao]))
        cases = {
            'r = "ao.png"\ng = { source = "maps/color.png", channel = "r", invert = true }\nb = 0':
                (ao, 255 - color[..., 0], 0, 255),
            'red = 1\nblue = "red.png"\nalpha = "ao.png"\n[green]\nsource = "/maps/color.png"\nchannel = "Alpha"':
                (255, color[..., 3], ao, ao),
            'rgba = { source = "maps/color.png", channel = "bgra" }\ng = 0.2':
                (color[..., 2], 51, color[..., 0], color[..., 3]),
            'rgb = [0, 0.2, 1]\ng = "maps/color.png"\na = "maps/color.png"': (0, color[..., 1], 255, color[..., 3])}
        for number, text in enumerate(cases):
            self.project.write(f"{number}_albedo.texture", "version = 1\n" + text)
        self.assertEqual(self.messages(), [])
        for number, channels in enumerate(cases.values()):
            self.assert_holds(f"{number}_albedo.texture", *channels)
            self.assertEqual(self.usage(f"{number}_albedo.texture"), "data")

    def test_a_whole_picture_keeps_its_usage_unless_the_file_or_a_setting_gives_another(self):
        color, mask = noise(1, 8, 8, 3), noise(2)
        self.put("albedo.png", color)
        self.put("mask.png", mask)
        self.put("rock_normal.png", flat(128, 128, 255))
        self.put("ui/deep.png", noise(3, dtype=np.uint16))
        leaf = 'rgb = "albedo.png"\na = "mask.png"\n'
        files = {"leaf": (leaf, "color"), "ui/leaf": (leaf, "ui"), "told": (leaf + 'usage = "data"', "data"),
                 "ui/told": ('r = "mask.png"\nusage = "color"', "color"), "set": (leaf + 'usage = "data"', "ui"),
                 "icon": ('rgb = "ui/deep.png"', "ui"),
                 "rocks": ('array = ["rock_normal.png", "rock_normal.png"]', "normal")}
        for name, (text, _) in files.items():
            self.project.write(f"{name}.texture", text.replace('= "a', '= "/a').replace('= "m', '= "/m'))
        self.project.write("set.texture.meta", '[settings]\nusage = "ui"\n')
        self.assertEqual(self.messages(), [])
        self.assertEqual({name: self.usage(f"{name}.texture") for name in files},
                         {name: usage for name, (_, usage) in files.items()})
        self.assert_holds("leaf.texture", color, mask)

    def test_sixteen_bits_and_floats_stay_exact(self):
        deep, heights = noise(1, dtype=np.uint16), noise(2).astype(np.float32) * 7.1 - 900
        self.put("deep.png", deep)
        self.put("ao.png", noise(3))
        self.put("heights.exr", exr({"Y": heights}), usage="data")
        self.project.write("deep.texture", 'r = "deep.png"\ng = { source = "deep.png", invert = true }\nb = "ao.png"')
        self.project.write("float.texture", 'r = "heights.exr"\ng = "deep.png"')
        self.assertEqual(self.messages(), [])
        self.assert_holds("deep.texture", deep, 65535 - deep, noise(3) * np.uint16(257), 65535)
        self.assert_holds("float.texture", heights, deep.astype(np.float32) / np.float32(65535), 0, 1)

    def test_a_colour_space_applies_to_colour_alone(self):
        color = np.array([0.5, 0.375, 0.25])
        self.put("aces.exr", exr(rgba(np.full((8, 8, 3), color)), chromaticities=ACES))
        self.put("gray.png", flat(188, 188, 188))
        self.project.write("light.texture", 'array = ["aces.exr", "gray.png"]')
        self.project.write("numbers.texture", 'array = ["aces.exr", "gray.png"]\nusage = "data"')
        self.project.cook()
        for name, layers in (("light", (ACES_TO_SRGB @ color, 0.503)), ("numbers", (color, 188 / 255))):
            for index, expected in enumerate(layers):
                np.testing.assert_allclose(self.cooked(f"{name}.texture").decode(0, index)[0, 0, :3], expected,
                                           atol=0.002)

    def test_lists_become_cubes_arrays_and_volumes_at_the_largest_size(self):
        for face in range(6):
            self.put(f"{face}.png", flat(40 * face, 9, 200, side=4 if face == 2 else 8))
        faces = json.dumps([f"{face}.png" for face in range(6)])
        for key in ("cube", "array", "volume"):
            self.project.write(f"{key}.texture", f"{key} = {faces}")
        notes = {(severity, message) for severity, _, message in self.messages()}
        self.assertEqual(notes, {("note", 'the pictures differ in size, so these are enlarged to 8x8: "2.png" (4x4)')})
        for key, shape in (("cube", (6, 0, 0, "color")), ("array", (1, 6, 0, "color")), ("volume", (1, 0, 6, "data"))):
            texture = self.cooked(f"{key}.texture")
            self.assertEqual((texture.faces, texture.layers, texture.depth, self.usage(f"{key}.texture")), shape)
            for face in range(6):
                np.testing.assert_array_equal(texture.decode(0, face), flat(40 * face, 9, 200, 255))

    def test_a_smaller_picture_is_enlarged_as_a_gpu_would_sample_it(self):
        self.put("small.png", np.array([[0, 0, 200, 200]], np.uint8))
        self.put("large.png", noise(1))
        self.project.write("a.texture", 'r = "small.png"\ng = "large.png"')
        self.project.cook()
        self.assert_holds("a.texture", np.array([50, 0, 0, 50, 150, 200, 200, 150]), noise(1), 0, 255)

    def test_a_material_names_it_and_it_follows_its_pictures(self):
        self.put("ao.png", noise(1))
        self.project.write("orm.texture", 'r = "ao.png"')
        self.project.write("wall.material", '[textures]\nocclusion = "orm.texture"')
        self.project.cook()
        self.assertEqual(self.roles("wall.material")[0], {"occlusion": "orm.texture"})
        Image.fromarray(noise(2)).save(self.project / "ao.png")
        self.project.run("mv", "ao.png", "moved.png")
        self.project.cook()
        self.assert_holds("orm.texture", noise(2), 0, 0, 255)
        self.assert_equals_clean_cook(self.project)

    def test_import_brings_its_pictures(self):
        outside = self.folder()
        Image.fromarray(noise(1)).save(outside / "ao.png")
        (outside / "orm.texture").write_text('r = "ao.png"')
        self.project.run("import", outside / "orm.texture")
        self.project.cook()
        self.assert_holds("orm.texture", noise(1), 0, 0, 255)

    def test_a_channel_that_can_hardly_be_meant_is_reported(self):
        self.put("color.png", noise(1, 8, 8, 3))
        self.project.write("a.texture", 'r = { source = "color.png", channel = "a" }\na = "color.png"')
        self.assertEqual(sorted(message for _, _, message in self.messages()),
                         ['line 1 takes the alpha of "color.png", which is 1 everywhere',
                          'line 2 takes the red of "color.png" as alpha, because that colour picture has no alpha'])

    def test_each_fault_has_its_cause_and_its_line(self):
        self.put("a.png", noise(1))
        self.put("wide.png", noise(1, 4, 8))
        self.project.write("cut.bin", "not a picture")
        faults = {'r = "gone.png"': "gone.png", 'r = "cut.bin"': '"cut.bin": this is not', "r = 128": "from 0 to 1",
                  "r = true": "must be a path",
                  'r = { channel = "r" }': "has no source",
                  'r = { source = "a.png", channel = "x" }': 'must be "r", "g"',
                  'r = { source = "a.png", inverted = true }': '"invert"', "rgb = [1, 1]": "1 or 3 numbers",
                  'cube = ["a.png"]': "needs 6",
                  "array = []": "must be a list", 'array = "a.png"': "must be a list", "array = [1]": "path in quotes",
                  'cube = ["a.png", "a.png", "a.png", "a.png", "a.png", "wide.png"]': "must be square",
                  'usage = "mask"': "usage",
                  'format = "bc7"': "format", 'r = "m.glb#texture/a"': "names an asset", "version = 2": "version",
                  'r = 1\nred = 0': "same channel", 'r = 1\narray = ["a.png"]': "cannot stand beside"}
        for number, text in enumerate(faults):
            self.project.write(f"{number}.texture", "# A comment.\n" + text)
        errors = {each["path"]: each for each in self.project.cook(code=1)["diagnostics"]}
        for number, (text, cause) in enumerate(faults.items()):
            with self.subTest(text):
                self.assertIn(cause, errors[f"{number}.texture"]["message"])
                self.assertEqual(errors[f"{number}.texture"]["line"], 2 + text.count("\n"))


class PackMaps(Packing):
    SETTINGS = "pack_maps = true\n"
    ORM, BASE = "wall.obj#texture/wall.packed_metallic_roughness", "wall.obj#texture/wall.packed_base_color"

    def setUp(self):
        super().setUp()
        self.color, self.maps = noise(0, 8, 8, 3), {name: noise(seed) for seed, name in enumerate("mroa", 1)}
        self.put("c.png", self.color)
        for name, pixels in self.maps.items():
            self.put(f"{name}.png", pixels)

    def wall(self, mtl):
        self.project.write("wall.obj", TRIANGLE)
        self.project.write("wall.mtl", "newmtl wall\n" + mtl)
        return self.messages()

    def test_separate_maps_become_those_of_gltf_with_the_same_factors_and_follow_an_edit(self):
        self.assertEqual(self.wall("Pm 0.5\nPr 0.25\nmap_Kd c.png\nmap_d a.png\nmap_Pm m.png\nmap_Pr r.png\n"), [])
        roles, packed = self.roles("wall.obj#material/wall")
        self.assertEqual(roles, {"base_color": self.BASE, "metallic_roughness": self.ORM})
        self.assert_holds(self.BASE, self.color, self.maps["a"])
        self.assert_holds(self.ORM, 255, self.maps["r"], self.maps["m"], 255)

        Image.fromarray(noise(9)).save(self.project / "r.png")
        self.project.cook()
        self.assert_holds(self.ORM, 255, noise(9), self.maps["m"], 255)
        self.project.write("galley.toml", "")
        self.project.cook()
        roles, separate = self.roles("wall.obj#material/wall")
        self.assertEqual(set(roles), {"base_color", "opacity", "metallic", "roughness"})
        self.assertEqual({**packed, "textures": None}, {**separate, "textures": None})

    def test_glossiness_and_transparency_are_inverted_and_a_missing_map_is_white(self):
        self.assertEqual(self.wall("map_Ns r.png\nmap_Tr a.png\n"), [])
        self.assert_holds(self.BASE, 255, 255, 255, 255 - self.maps["a"])
        self.assert_holds(self.ORM, 255, 255 - self.maps["r"], 255, 255)

    def test_materials_with_the_same_maps_share_one_texture(self):
        self.project.write("wall.obj", TRIANGLE + "usemtl worn\nf 3/3 2/2 1/1\n")
        self.project.write("wall.mtl", "newmtl wall\nPr 1\nmap_Pr r.png\nnewmtl worn\nPr 0.5\nmap_Pr ./r.png\n")
        self.project.cook()
        self.assertEqual([self.roles(f"wall.obj#material/{name}")[0] for name in ("wall", "worn")],
                         [{"metallic_roughness": self.ORM}] * 2)

    def test_maps_that_lie_apart_or_cannot_be_read_stay_separate_with_a_warning(self):
        ((severity, _, message),) = self.wall("map_Pm m.png\nmap_Pr -s 2 2 1 r.png\n")
        self.assertEqual(severity, "warning")
        self.assertRegex(message, 'differ in UV set, transform.*: metallic of "wall", roughness of "wall"')
        self.assertEqual(self.roles("wall.obj#material/wall")[0], {"metallic": "m.png", "roughness": "r.png"})
        self.assertRegex(str(self.wall("map_Pm m.png\nmap_Pr late.png\n")),
                         "not packed, because one cannot be read.*late.png")
        self.put("late.png", noise(7))
        self.assertEqual(self.messages(), [])
        self.assert_holds(self.ORM, 255, noise(7), self.maps["m"], 255)

    def test_a_material_file_packs_occlusion_where_the_uv_sets_agree(self):
        self.put("r.exr", exr({"Y": (self.maps["r"] / np.float32(255))}), usage="data")
        self.put("clear.png", np.dstack([self.color, flat(153)]))
        maps = '[textures]\nmetallic = "m.png"\nroughness = "r.exr"\nnormal = "c.png"\n'
        self.project.write("a.material", f'alpha_mode = "blend"\n{maps}occlusion = "o.png"\n'
                                         'base_color = "clear.png"\nopacity = "a.png"')
        self.project.write("b.material", maps + 'occlusion = { source = "o.png", uv_set = 1 }')
        ((severity, path, _),) = self.messages()
        self.assertEqual((severity, path), ("note", "b.material"))
        orm, base = "a.material#texture/packed_metallic_roughness", "a.material#texture/packed_base_color"
        self.assertEqual(self.roles("a.material")[0],
                         {"metallic_roughness": orm, "occlusion": orm, "base_color": base, "normal": "c.png"})
        self.assert_holds(orm, *(self.maps[name] for name in "orm"), 255)
        self.assert_holds(base, self.color, np.round(self.maps["a"] * 0.6))
        self.assertEqual(self.roles("b.material")[0]["occlusion"], "o.png")

    def test_an_embedded_image_that_only_went_into_a_packed_texture_is_left_out(self):
        def edit(gltf):
            gltf["materials"][0] = {"name": "A", "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}},
                                    "occlusionTexture": {"index": 1}}

        write_glb(self.project / "a.glb", ["A", "B"], edit=edit)
        self.assertEqual(self.messages(), [])
        self.assertEqual({name for name in self.project.assets() if "#texture" in name},
                         {"a.glb#texture/A.packed_metallic_roughness", self.roles("a.glb#material/B")[0]["base_color"]})

    def test_a_gltf_gains_occlusion_in_its_red_unless_it_has_it_there_already(self):
        def material(name, occlusion):
            return {"name": name, "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}},
                    "occlusionTexture": {"index": occlusion}}

        write_glb(self.project / "a.glb", ["Apart", "Whole"], edit=lambda gltf: gltf.update(
            images=[{"uri": "c.png"}, {"uri": "o.png"}], textures=[{"source": 0}, {"source": 1}],
            materials=[material("Apart", 1), material("Whole", 0)]))
        self.assertEqual(self.messages(), [])
        self.assertEqual(set(self.roles("a.glb#material/Whole")[0].values()), {"c.png"})
        self.assert_holds("a.glb#texture/Apart.packed_metallic_roughness", self.maps["o"], self.color[..., 1:], 255)
