"""EXR and Radiance files keep their values, their colours and their light."""

import struct

import numpy as np
from test_texture_kinds import Textures, radiance

ACES = (0.7347, 0.2653, 0, 1, 0.0001, -0.077, 0.32168, 0.33767)
# From ACES2065-1 to linear sRGB with Bradford's adaptation.
ACES_TO_SRGB = np.array([[2.52169, -1.13413, -0.38756], [-0.27648, 1.37272, -0.09624], [-0.01538, -0.15298, 1.16835]])
SRGB_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def exr(channels, top=0, chromaticities=None):
    """An uncompressed OpenEXR file. A channel that is smaller than the others is subsampled."""
    channels = dict(sorted(channels.items()))
    height, width = max(plane.shape for plane in channels.values())
    window = struct.pack("<4i", -4, top, width - 5, top + height - 1)
    listed = b"".join(name.encode() + struct.pack("<xi4xii", ("uint32", "float16", "float32").index(plane.dtype.name),
                                                  *[height // len(plane)] * 2) for name, plane in channels.items())
    fields = {"channels\0chlist": listed + b"\0", "compression\0compression": b"\0", "dataWindow\0box2i": window,
              "displayWindow\0box2i": window, "lineOrder\0lineOrder": b"\0",
              "pixelAspectRatio\0float": struct.pack("<f", 1),
              "screenWindowCenter\0v2f": bytes(8), "screenWindowWidth\0float": struct.pack("<f", 1)}
    if chromaticities:
        fields["chromaticities\0chromaticities"] = struct.pack("<8f", *chromaticities)
    header = struct.pack("<II", 20000630, 2) + b"".join(
        name.encode() + struct.pack("<xI", len(value)) + value for name, value in fields.items()) + b"\0"
    rows = [b"".join(plane[y * len(plane) // height].tobytes()
                     for plane in channels.values() if y * len(plane) % height == 0)
            for y in range(height)]
    offsets = len(header) + 8 * height + np.cumsum([0] + [8 + len(row) for row in rows[:-1]])
    return header + offsets.astype("<u8").tobytes() + b"".join(
        struct.pack("<iI", top + y, len(row)) + row for y, row in enumerate(rows))


def rgba(pixels, dtype=np.float32):
    return {name: plane.astype(dtype) for name, plane in zip("RGBA", np.moveaxis(np.asarray(pixels), 2, 0))}


def directions(height):
    down, around = (np.mgrid[:height, :2 * height] + 0.5) * np.pi / height
    return np.dstack([-np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)])


class Exr(Textures):
    def test_one_channel_of_any_name_is_gray_and_exact(self):
        heights = np.random.RandomState(1).uniform(-400, 90000, (8, 16)).astype(np.float32)
        names = ("R", "G", "Y", "Z", "A", "height", "View Layer.Depth.Z")
        for number, name in enumerate(names):
            self.put(f"{number}.exr", exr({name: heights}), usage="data")
        self.assertEqual(self.project.cook()["diagnostics"], [])
        for number, name in enumerate(names):
            self.assertEqual(self.project.json("info", f"{number}.exr")["format"], "r32f", name)
            np.testing.assert_array_equal(self.cooked(f"{number}.exr").decode()[..., 0], heights, name)

    def test_colour_alpha_and_precision_that_start_far_down_are_kept(self):
        pixels = np.dstack([np.arange(3600).reshape(900,
                                                    4) % 1000 - 500.0] * 3 + [np.ones((900, 4))]).astype(np.float32)
        pixels[300, 1, 2], pixels[600, 2, 3], pixels[899, 3, 0] = 7, 0.5, 0.1
        self.put("late.exr", exr(rgba(pixels), top=-30), usage="data")
        self.assertEqual(self.project.cook()["diagnostics"], [])
        np.testing.assert_array_equal(self.cooked("late.exr").decode(), pixels)

    def test_the_likeliest_layer_is_read_and_the_rest_are_named(self):
        def planes(*names):
            return {name: np.full((4, 4), number + 2, np.float16) for number, name in enumerate(names)}

        cases = {"depth": (planes("R", "G", "B", "Z"), "left out: Z"),
                 "render":
                     (planes("V.Combined.R", "V.Combined.G", "V.Combined.B", "V.AO.R", "V.AO.G", "V.AO.B"),
                      "left out: V.AO.*"),
                 "vectors": (planes("N.X", "N.Y", "N.Z", "Depth.Z"), "left out: Depth.*"),
                 "words": (planes("c.red", "c.green", "c.blue", "id"), "left out: id")}
        for name, (channels, _) in cases.items():
            self.put(f"{name}.exr", exr(channels), usage="data")
        notes = {each["path"]: each["message"] for each in self.project.cook()["notes"]}
        for name, (_, note) in cases.items():
            self.assertTrue(notes[f"{name}.exr"].endswith(note), notes)
            self.assertEqual(list(self.cooked(f"{name}.exr").decode()[0, 0]), [2, 3, 4, 1], name)

    def test_luminance_and_chroma_become_colours(self):
        color = np.array([0.8, 0.4, 0.2])
        luminance = color @ [0.2126, 0.7152, 0.0722]
        self.put("yc.exr", exr({"Y": np.full((300, 4), luminance, np.float16),
                                "RY": np.full((150, 2), color[0] / luminance - 1, np.float16),
                                "BY": np.full((150, 2), color[2] / luminance - 1, np.float16)}), usage="hdr",
                 format="rgba16f")
        self.assertEqual(self.project.cook()["diagnostics"], [])
        np.testing.assert_allclose(self.cooked("yc.exr").decode()[..., :3], np.full((300, 4, 3), color), atol=0.005)

    def test_chromaticities_apply_to_colour_and_not_to_data(self):
        color = np.array([0.5, 0.375, 0.25])
        pixels = np.full((4, 4, 3), color)
        self.put("light.exr", exr(rgba(pixels), chromaticities=ACES), usage="hdr", format="rgba16f")
        self.put("light.hdr",
                 radiance(pixels).replace(b"FORMAT", ("PRIMARIES=" + " %g" * 8 % ACES).encode() + b"\nFORMAT"),
                 usage="hdr", format="rgba16f")
        self.put("sky.exr", exr(rgba(np.full((8, 16, 3), color)), chromaticities=ACES), format="rgba16f")
        self.put("xyz.exr", exr(rgba(pixels @ SRGB_TO_XYZ.T), chromaticities=(1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3)),
                 usage="hdr", format="rgba16f")
        self.put("numbers.exr", exr(rgba(pixels), chromaticities=ACES), usage="data")
        self.put("broken.exr", exr(rgba(pixels), chromaticities=[0.3] * 8), usage="hdr", format="rgba16f")
        (warning,) = self.project.cook()["diagnostics"]
        self.assertEqual((warning["path"], "chromaticities" in warning["message"]), ("broken.exr", True))
        for name, expected in (*((name, ACES_TO_SRGB @ color) for name in ("light.exr", "light.hdr", "sky.exr")),
                               ("xyz.exr", color), ("numbers.exr", color), ("broken.exr", color)):
            np.testing.assert_allclose(self.cooked(name).decode()[0, 0, :3], expected, atol=0.002, err_msg=name)

    def test_premultiplied_colour_is_divided_by_its_alpha(self):
        smoke = np.full((4, 4, 4), (0.5, 0.25, 0.125, 0.25))
        straight = smoke.copy()
        straight[3, 3, 3] = 0
        self.put("smoke.exr", exr(rgba(smoke)), usage="hdr")
        self.put("again.exr", exr(rgba(smoke)), usage="hdr", premultiply=True)
        self.put("numbers.exr", exr(rgba(smoke)), usage="data")
        self.put("straight.exr", exr(rgba(straight)), usage="hdr")
        self.project.cook()
        self.assertEqual(list(self.cooked("smoke.exr").decode()[0, 0]), [2, 1, 0.5, 0.25])
        for name in ("again.exr", "numbers.exr", "straight.exr"):
            np.testing.assert_array_equal(self.cooked(name).decode()[0, 0], smoke[0, 0], name)


class Panoramas(Textures):
    def test_data_in_the_shape_of_a_panorama_is_no_environment(self):
        rays = directions(32)
        y, x = np.mgrid[:32, :64]
        studio = np.dstack([2 + rays[..., 0] + rays[..., 1] * rays[..., 2]] * 3)
        hills = np.dstack([3 + np.sin(x / 9 + y / 7) + x / 50] * 3)
        tiling = np.dstack([3 + np.sin(x * np.pi / 32) + np.cos(y * np.pi / 16)] * 3)
        noisy = 2 + rays
        noisy[::4, ::4, 2] = -0.004
        textures = {"a.exr": exr({"Y": studio[..., 0].astype(np.float32)}), "b.exr": exr(rgba(5 * rays + 1)),
                    "c.exr": exr(rgba(0.5 + rays / 2)), "d.exr": exr(rgba(hills)), "e.hdr": radiance(hills),
                    "f.exr": exr(rgba(tiling))}
        environments = {"g.exr": exr(rgba(studio)), "h.hdr": radiance(studio), "i.exr": exr(rgba(noisy)),
                        "j.hdr": radiance(np.ones((32, 64, 3))), "k.hdr": radiance(hills * [1, 0.8, 0.6])}
        for name, content in {**textures, **environments}.items():
            self.put(name, content)
        self.put("told.exr", textures["a.exr"], usage="hdr")
        self.project.cook()
        self.assertEqual({name for name, asset in self.project.assets().items() if asset["kind"] == "texture"},
                         set(textures))

    def test_a_sun_far_above_what_halves_hold_keeps_its_energy_and_hue_in_every_mip(self):
        sun = np.array([4, 3, 2]) * 2.0 ** 22
        places = {"middle.exr": (128, 64), "corner.exr": (160, 39), "pole.hdr": (100, 3)}
        for name, (x, y) in places.items():
            light = np.full((128, 256, 3), (0.25, 0.5, 1))
            light[y, x] = sun
            self.put(name, exr(rgba(light)) if name.endswith("exr") else radiance(light))
        for platform in ("desktop", "mobile"):
            self.assertEqual(self.project.cook("--platform", platform)["diagnostics"], [])
            for name, (_, y) in places.items():
                energy, cube = sun * np.sin((y + 0.5) * np.pi / 128) * (np.pi / 128) ** 2, self.cooked(name, platform)
                irradiance = self.project.json("info", name, "--platform", platform)["irradiance"][0]
                np.testing.assert_allclose(irradiance, energy / 4 + np.pi * light[0, 0], rtol=0.02, err_msg=name)
                for mip in range(cube.mips):
                    t, s = (np.mgrid[:64 >> mip, :64 >> mip] + 0.5) / (32 >> mip) - 1
                    areas = 4 / s.size / (1 + s * s + t * t) ** 1.5
                    held = sum((cube.decode(mip, face)[..., :3] * areas[..., None]).sum((0, 1)) for face in range(6))
                    np.testing.assert_allclose(held, energy, rtol=0.15, err_msg=f"{platform} {name} {mip}")
                    np.testing.assert_allclose(held / held[0], sun / sun[0], rtol=0.05,
                                               err_msg=f"{platform} {name} {mip}")

    def test_a_sky_that_is_too_bright_everywhere_is_reported(self):
        self.put("sky.hdr", radiance(np.full((8, 16, 3), (2e5, 3e5, 4e5))))
        (warning,) = self.project.cook()["diagnostics"]
        self.assertIn("reflections lose light", warning["message"])
