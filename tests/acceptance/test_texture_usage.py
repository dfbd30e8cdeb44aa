"""A texture's usage comes from its pixels, its name and its set, and normal maps follow the project's convention."""

import struct
import unittest

import numpy as np
from PIL import Image
from project import Project, ProjectTest
from test_texture_kinds import radiance

SIDE = 96


def field(seed, side=SIDE):
    """Smooth noise from 0 to 1."""
    coarse = np.random.default_rng(seed).random((8, 8), np.float32)
    return np.asarray(Image.fromarray(coarse).resize((side, side), Image.BICUBIC)).clip(0, 1)


def picture(*channels):
    return np.rint(np.dstack(np.broadcast_arrays(*channels)) * 255).astype(np.uint8)


def gray(seed=0):
    return picture(*[field(seed)] * 3)


def photo(side=SIDE):
    """Orange paint with blue patches, in light and shade."""
    paint = np.where(field(1, side)[..., None] > 0.7, (0.3, 0.45, 0.8), (0.85, 0.4, 0.15))
    return picture(*(paint * (0.3 + 0.7 * field(2, side))[..., None]).transpose(2, 0, 1))


def unit_vectors(x, y, z):
    length = np.sqrt(x * x + y * y + z * z)
    return picture(*(part / length / 2 + 0.5 for part in (x, y, z)))


def normals(side=SIDE):
    down, right = np.gradient(field(3, side) * side / 12)
    return unit_vectors(-right, down, 1)


def flipped(pixels):
    return np.dstack([pixels[..., 0], 255 - pixels[..., 1], pixels[..., 2]])


def orm():
    return picture(0.6 + 0.4 * field(4), field(5), field(6) > 0.6)


def colour_cube(side, columns):
    y, x = np.mgrid[:side * side // columns, :side * columns]
    red, green, blue = x % side, y % side, y // side * columns + x // side
    return picture((red / (side - 1)) ** 0.8, green / (side - 1), 0.1 + 0.8 * blue / (side - 1))


class Usages(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())

    def put(self, name, pixels):
        (self.project / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(self.project / name, compress_level=1)

    def info(self, name):
        return self.project.json("info", name)

    def assert_usage(self, usage, pictures):
        for name, pixels in pictures.items():
            self.put(name, pixels)
        self.project.cook("--quality", "fast")
        self.assertEqual({name: self.info(name)["usage"] for name in pictures}, dict.fromkeys(pictures, usage))


class Evidence(Usages):
    def test_a_word_alone_makes_no_picture_data_or_normals(self):
        names = ("robot_arm", "gas_mask", "lava_flow", "paint_splat", "rusty_metal", "hero_walk_n", "button_normal",
                 "T_Wall_N", "box_orm", "tower_height", "wall_roughness")
        orange = np.full((16, 16, 3), (200, 60, 30), np.uint8)
        sky = np.linspace((110, 170, 230), (160, 215, 240), SIDE).astype(np.uint8)[:, None].repeat(SIDE, 1)
        self.assert_usage("color", {f"{kind}/{name}.png": pixels for name in names
                                    for kind, pixels in (("real", photo()), ("flat", orange))})
        tint = 0.4 + 0.2 * field(0)
        self.assert_usage("color", {"flash.png": picture(tint, tint, 1)})
        self.assert_usage("color", {"sky.png": sky, "sky_n.png": sky, "smoke.png": gray(), "T_Rock_D.png": gray()})

    def test_colourful_maps_are_data_with_their_set_or_without(self):
        weights = np.dstack([field(seed) ** 4 + 0.01 for seed in (7, 8, 9)])
        angle = 6 * field(10)
        maps = {"a_orm": orm(), "b_arm": orm(), "T_C_RMA": orm()[..., [1, 2, 0]],
                "d_mask": picture(field(11) > 0.5, field(12) > 0.5, field(13) > 0.5),
                "e_mask": picture(field(11), field(12), field(13)),
                "f_splat": picture(*(weights / weights.sum(2, keepdims=True)).transpose(2, 0, 1)),
                "g_flow": picture(np.cos(angle) / 2.5 + 0.5, np.sin(angle) / 2.5 + 0.5, 0),
                "H_MaskMap": picture(field(6) > 0.6, field(4), 0, field(5))}
        for name in maps:
            self.put(f"set/{name.rsplit('_', 1)[0]}_albedo.png", photo())
        self.assert_usage("data", {f"{folder}/{name}.png": pixels for name, pixels in maps.items()
                                   for folder in ("alone", "set")})

    def test_gray_pictures_with_the_name_of_a_map_are_data(self):
        names = ("Rock_Mixed_AO", "T_Rock_R", "Rock_Curvature", "rock_rough_2k", "Bricks076_1K-PNG_Displacement",
                 "Rock_Opacity", "rock_bump")
        self.assert_usage("data", {f"{name}.png": gray() for name in names})

    def test_a_gray_picture_of_an_everyday_word_is_a_colour_unless_its_set_or_its_pixels_say_more(self):
        names = ("brushed_metal", "stone_rough", "snow_packed", "volume_control")
        self.assert_usage("color", {f"alone/{name}.png": gray() for name in names})
        self.put("set/wall.png", photo())
        two_tones = picture(*[field(0) > 0.5] * 3)
        self.assert_usage("data", {"set/wall_rough.png": gray(), "set/stone_rough.png": gray(),
                                   "set/stone_ao.png": gray(), "alone/road_splat.png": two_tones,
                                   "alone/leaves_alpha.png": two_tones})

    def test_a_last_a_means_alpha_only_beside_its_picture_and_in_no_series(self):
        self.assert_usage("color", {"leaf.png": photo(), "wall.png": photo(), "wall_a.png": gray(),
                                    "wall_b.png": gray(), "door.png": photo(), "door_a.png": photo(),
                                    "smoke_a.png": gray()})
        self.assert_usage("data", {"leaf_a.png": gray()})

    def test_a_folder_names_the_gray_maps_in_it_and_in_its_folders(self):
        self.assert_usage("data", dict.fromkeys(("ao/house.png", "ao/house_c.png", "ao/town/well.png"), gray()))
        self.assert_usage("color", {"ao/preview.png": photo(), "ao/house_albedo.png": gray(),
                                    "ao/town/old/well.png": gray()})

    def test_the_tint_of_16_bit_colours_leaves_a_dds_gray(self):
        levels = np.rint(field(0)[..., None] * (31, 63, 31)).astype("<u2")
        header = struct.pack("<4s7I44x8I5I", b"DDS ", 124, 0x100F, SIDE, SIDE, 2 * SIDE, 0, 0,
                             32, 0x40, 0, 16, 0xF800, 0x7E0, 0x1F, 0, 0x1000, 0, 0, 0, 0)
        (self.project / "ao").mkdir()
        pixels = levels[..., 0] << 11 | levels[..., 1] << 5 | levels[..., 2]
        (self.project / "ao/house.dds").write_bytes(header + pixels.tobytes())
        self.project.cook("--quality", "fast")
        self.assertEqual(self.info("ao/house.dds")["usage"], "data")

    def test_a_short_word_with_one_meaning_may_be_run_together(self):
        self.assert_usage("data", {"wallspec.png": gray(), "waterdudv.png": picture(field(1), field(2), 0)})

    def test_a_steep_normal_map_is_one_in_tangent_space(self):
        y, x = np.mgrid[:SIDE, :SIDE] * (2 * np.pi * 5 / SIDE)
        steep = unit_vectors(4 * np.sin(x), 4 * np.sin(y), 1)
        self.assert_usage("normal", {"a.png": steep})

    def test_a_normal_map_that_a_bake_has_spoiled_is_never_a_colour(self):
        spoiled, ruined = normals(), normals()
        spoiled[:, :2, 2] = 255 - spoiled[:, :2, 2]
        ruined[:, :30, 2] = 90
        self.assert_usage("normal", {"a.png": spoiled})
        self.assert_usage("data", {"b_n.png": ruined})

    def test_the_samples_do_not_fall_in_step_with_the_slats_of_a_vent(self):
        y, x = np.mgrid[:512, :512] * (2 * np.pi / 8)
        self.assert_usage("normal", {"vent.png": unit_vectors(np.sin(x / 8) / 2, np.cos(y), 1)})

    def test_a_hald_clut_is_a_table_and_gives_the_same_volume_as_a_grid_of_slices(self):
        def hald(side, columns):
            strip = colour_cube(side, 1)
            return strip.reshape(side * columns, side * columns, 3)

        self.assert_usage("data", {"portra.png": hald(64, 8), "HaldCLUT_4.png": hald(16, 4)})
        self.assertEqual([self.info("portra.png")[key] for key in ("format", "mips")], ["rgba8", 1])
        self.project.write("galley.toml", "[[rules]]\nmatch = 'volumes/*'\nlayout = 'volume'\n")
        for side, columns in ((4, 2), (9, 3), (64, 8)):
            forms = {"volumes/hald.png": hald(side, columns), "volumes/grid.png": colour_cube(side, columns),
                     "volumes/strip.png": colour_cube(side, side)}
            self.assert_usage("data", forms)
            self.assertEqual(len({self.info(name)["hash"] for name in forms}), 1, side)

    def test_pixels_tell_the_two_spaces_of_normals_apart(self):
        two_channels = normals() * np.uint8((1, 1, 0))
        self.assert_usage("normal", {"a.png": normals(), "b_bump.png": normals(), "c_n.png": two_channels,
                                     "sprites/d_n.png": normals()})
        all_round = unit_vectors(*(field(seed) - 0.5 for seed in (14, 15, 16)))
        self.assert_usage("data", {"e.png": all_round, "f_normal.png": all_round})

    def test_look_up_tables_and_noise_are_exact(self):
        grain = np.random.default_rng(0).integers(0, 256, (64, 64, 4), np.uint8)
        tables = {"dusk.png": colour_cube(16, 16), "dawn.png": colour_cube(32, 32)[::-1],
                  "noon.png": colour_cube(64, 8), "lut_sepia.png": colour_cube(16, 16).mean(2).astype(np.uint8)}
        self.assert_usage("data", {**tables, "blue_noise.png": grain})
        for name in tables:
            self.assertEqual([self.info(name)[key] for key in ("format", "mips", "srgb")], ["rgba8", 1, False], name)
        self.assertEqual(self.info("blue_noise.png")["format"], "rgba8")

    def test_16_bits_are_kept_unless_they_are_shading(self):
        levels = (field(0) * 65535).astype(np.uint16)
        self.assert_usage("data", dict.fromkeys(("island.png", "a_height.png", "a_roughness.png"), levels))
        self.assertEqual([self.info(name)["format"] for name in ("island.png", "a_height.png", "a_roughness.png")],
                         ["r16", "r16", "bc7"])

    def test_a_name_keeps_floats_from_being_a_panorama(self):
        vectors = np.dstack([0.1 + field(seed)[:48] for seed in range(3)])
        for name in ("sea_displacement.hdr", "scrap_metal_4k.hdr", "forced_height.hdr"):
            (self.project / name).write_bytes(radiance(vectors))
        self.project.write("forced_height.hdr.meta", "[settings]\nusage = 'hdr'\n")
        self.project.cook()
        self.assertEqual({name: asset["kind"] for name, asset in self.project.assets().items()},
                         {"sea_displacement.hdr": "texture", "scrap_metal_4k.hdr": "environment",
                          "forced_height.hdr": "environment"})
        self.assertEqual(self.info("sea_displacement.hdr")["usage"], "data")

    def test_a_large_picture_is_judged_by_all_its_rows(self):
        pixels = np.full((2052, 2048, 3), (200, 60, 30), np.uint8)
        pixels[:200] = (128, 128, 255)
        self.project.write("galley.toml", "[settings]\ncolor_format = 'rgba8'\nnormal_format = 'rg8'\nmips = false\n")
        self.assert_usage("color", {"wall.png": pixels, "door_n.png": pixels})


class Records(Usages):
    def test_info_gives_the_name_the_set_and_the_pixels(self):
        self.assert_usage("color", {"rock_albedo.png": photo(), "hero_n.png": photo()})
        self.assert_usage("data", {"rock_arm.png": orm()})
        self.assertRegex(self.project.run("info", "rock_arm.png").stdout,
                         r'usage = "data" .*"arm".*rock_albedo\.png.*separate values')
        info = self.info("hero_n.png")
        self.assertRegex(info["reason"], r'^usage is color: its name ends in "n", but its pixels are not unit vectors')
        self.assertEqual((info["settings"]["usage"], info["settings"]["format"]), ("color", info["format"]))
        self.assertEqual(info["effective_settings"]["usage"]["value"], "color")

    def test_a_sibling_changes_the_usage_and_its_removal_changes_it_back(self):
        self.assert_usage("color", {"wall_s.png": gray()})
        self.put("wall_n.png", normals())
        self.assertIn("its set", self.project.run("status", code=None).stdout)
        self.assert_usage("data", {"wall_s.png": gray()})
        (self.project / "wall_n.png").unlink()
        self.assert_usage("color", {"wall_s.png": gray()})

    def test_a_format_reaches_the_pictures_that_the_pixels_gave_its_usage_and_no_others(self):
        self.put("rock_n.png", normals())
        self.put("hero_n.png", photo())
        self.project.cook()
        self.project.write("galley.toml", "[settings]\ncolor_format = 'bc1'\n")
        self.assertEqual(self.project.cook()["cooked"], 1)
        self.assertEqual([self.info(name)["format"] for name in ("rock_n.png", "hero_n.png")], ["bc5", "bc1"])
        self.assert_equals_clean_cook(self.project)


class Conventions(Usages):
    def test_twins_cook_to_the_same_bytes_in_either_convention(self):
        self.put("a_nor_gl_1k.png", normals())
        self.put("a_nor_dx_1k.png", flipped(normals()))
        self.put("up_n.png", normals())
        self.put("down_n.png", flipped(normals()))
        for convention, unlabelled in (("opengl", "up_n.png"), ("directx", "down_n.png")):
            self.project.write("galley.toml", f"[settings]\nnormal_convention = '{convention}'\n")
            self.project.cook()
            hashes = {self.info(name)["hash"] for name in ("a_nor_gl_1k.png", "a_nor_dx_1k.png", unlabelled)}
            self.assertEqual(len(hashes), 1)
        self.assertNotEqual(self.info("up_n.png")["hash"], self.info("down_n.png")["hash"])

    def test_direct3d_is_directx(self):
        names = ("a_normal_D3D", "b_n_d3d11", "CNormalD3D", "d_Direct3D_nrm", "e_D3D")
        self.assert_usage("normal", {f"{name}.png": flipped(normals()) for name in names} | {"old3d_n.png": normals()})
        self.assertEqual({self.info(f"{name}.png")["hash"] for name in names}, {self.info("old3d_n.png")["hash"]})

    def test_the_texture_command_weighs_pixels_but_keeps_them_in_a_named_format(self):
        self.put("a_dx.png", normals())
        for flags, usage in (((), b"normal"), (("--format", "rgba8"), b"data")):
            self.project.run("texture", self.project / "a_dx.png", "-o", self.project / "a.ktx2", *flags)
            self.assertIn(usage + b"\0", (self.project / "a.ktx2").read_bytes()[:512])
        opaque = picture(*(normals() / 255).transpose(2, 0, 1), 1)
        self.assertIn(opaque.tobytes(), (self.project / "a.ktx2").read_bytes())


if __name__ == "__main__":
    unittest.main()
