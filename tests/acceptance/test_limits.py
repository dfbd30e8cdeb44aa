"""The [limits] of galley.toml, and files that are cut short."""

import json
import resource
import struct
import subprocess
import zlib

import numpy as np
from PIL import Image
from project import FROZEN, GALLEY, Project, ProjectTest
from test_audio import tone, wav, write_sound
from test_texture_kinds import photoshop, radiance

HUGE = 4_000_000_000


def png(width, height):
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0), b"IDAT" + zlib.compress(bytes(99)), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks)


def gltf(vertices=3, instances=1, **more):
    """Accessors with no buffer are all zeros, so they can be of any length."""
    node = {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}
    return json.dumps({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [node],
                       "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                       "accessors": [{"componentType": 5126, "type": "VEC3", "count": count} for count in (vertices, instances)],
                       **more}).encode()


def exr(width, tile):
    window = struct.pack("<4i", 0, 0, width - 1, 0)
    fields = ((b"channels\0chlist", b"R\0" + struct.pack("<4I", 1, 0, 1, 1) + b"\0"), (b"dataWindow\0box2i", window),
              (b"tiles\0tiledesc", struct.pack("<IIB", tile, tile, 0)))
    return struct.pack("<II", 20000630, 0x202) + b"".join(name + b"\0" + struct.pack("<I", len(value)) + value for name, value in fields) + bytes(99)


def ply(vertices, faces):
    return (f"ply\nformat binary_little_endian 1.0\nelement vertex {vertices}\nproperty float x\nproperty float y\n"
            f"property float z\nelement face {faces}\nproperty list uchar int vertex_indices\nend_header\n").encode() + bytes(99)


class Limits(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())

    def limit(self, **values):
        self.project.write("galley.toml", "[limits]\n" + "".join(f"{key} = {value}\n" for key, value in values.items()))

    def errors(self, *flags):
        """Of a cook in 2 GiB of address space."""
        result = subprocess.run([GALLEY, "cook", self.project.root, "--json", "-j", "2", *flags], capture_output=True, check=False,
                                timeout=120, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)))
        self.assertIn(result.returncode, (0, 1), result.stderr)
        return {each["path"]: each["message"] for each in json.loads(result.stdout)["diagnostics"] if each["severity"] == "error"}

    def test_a_small_file_that_claims_too_much_is_refused_by_name(self):
        Image.new("RGB", (8, 8)).save(self.project / "side.jpg")
        jpeg = (self.project / "side.jpg").read_bytes().replace(b"\x08\0\x08\0\x08\x03", b"\x08\xf0\0\xf0\0\x03")
        write_sound(self.project / "long.flac", tone(440), 44100)
        flac = bytearray((self.project / "long.flac").read_bytes())
        flac[22:26] = struct.pack(">I", HUGE)
        packing = {"buffer": 0, "byteLength": 1, "byteStride": 256, "count": 15_000_000, "mode": "ATTRIBUTES"}
        cases = {
            "image_side": {"side.png": png(2_000_000_000, 1), "side.jpg": jpeg, "side.exr": exr(500_000_000, 16), "tile.exr": exr(1, 20000),
                           "side.tga": struct.pack("<3B9x2H2B", 0, 0, 10, 65535, 65535, 32, 8) + bytes(99),
                           "side.bmp": struct.pack("<2sI4xIIiiHHI20x", b"BM", 0, 54, 40, 99999, 99999, 1, 24, 0) + bytes(99),
                           "side.psd": struct.pack(">4sH6xHIIHH", b"8BPS", 1, 3, 30000, 30000, 8, 3) + bytes(99),
                           "side.hdr": b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 99999 +X 99999\n" + bytes(99)},
            "vertices": {"many.gltf": gltf(vertices=HUGE // 2), "copies.gltf": gltf(30_000, 30_000), "many.ply": ply(HUGE, 1)},
            "triangles": {"faces.ply": ply(3, HUGE), "faces.stl": bytes(80) + struct.pack("<I", HUGE) + bytes(50)},
            "nesting": {"deep.gltf": b'{"extras":' + b"[" * 99999 + b"]" * 99999 + b"}", "deep.asset": b"a." * 99999 + b"a = 1",
                        "deep.level": b"[properties" + b".a" * 99999 + b"]", "deep.material": b"a = " + b"[" * 99999,
                        "deep.dae": b"<COLLADA>" + b"<node>" * 99999 + b"</node>" * 99999 + b"</COLLADA>",
                        "deep.fbx": b"FBXHeaderExtension: {\nFBXVersion: 7400\n" + b"A: {\n" * 99999 + b"}\n" * 99999},
            "unpacked_mib": {"long.flac": flac, "packed.gltf": gltf(bufferViews=[
                {"buffer": 0, "byteLength": 256 * 15_000_000, "extensions": {"EXT_meshopt_compression": packing}}])},
            "file_mib": {"large.wav": b"RIFF"}}
        for files in cases.values():
            for name, content in files.items():
                (self.project / name).write_bytes(content)
        with (self.project / "large.wav").open("ab") as sparse:
            sparse.truncate(5 << 30)
        self.project.write("copies.gltf.meta", '[settings]\nmeshes = "merged"')
        self.project.write("count.dae", '<COLLADA><float_array count="1500000000">0</float_array></COLLADA>')
        errors = self.errors()
        self.assertIn("a count is more than the file could hold", errors["count.dae"])
        for key, files in cases.items():
            for name in files:
                with self.subTest(name):
                    self.assertIn(f"the limit {key} is", errors[name])

    def test_each_shuts_out_what_has_cooked_and_lets_it_in_again(self):
        self.project.paint("small.png", "red")
        self.project.paint("wide.png", "red", size=700)
        self.project.write("quad.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")
        self.project.write("deep.asset", "a." * 40 + "a = 1")
        (self.project / "long.wav").write_bytes(wav(tone(440, 600_000)))
        self.project.write("long.wav.meta", '[settings]\ncodec = "pcm"')
        self.project.write("all.atlas", 'sprites = "wide*.png"')
        self.project.paint("wide2.png", "blue", size=600)
        cache = self.folder()
        self.assertEqual(self.errors("--cache", cache), {})
        cooked = self.project.digests("GameData")
        for key, value, name in (("image_side", 699, "wide.png"), ("image_pixels", 489_999, "wide.png"), ("vertices", 3, "quad.obj"),
                                 ("triangles", 1, "quad.obj"), ("nesting", 32, "deep.asset"), ("unpacked_mib", 2, "long.wav"),
                                 ("unpacked_mib", 3, "all.atlas"), ("file_mib", 1, "long.wav"), ("job_memory_mib", 2, "wide.png")):
            with self.subTest(key):
                self.limit(**{key: value})
                self.assertIn(f"the limit {key} is {value}", self.errors()[name])
                elsewhere = self.copy_of(self.project.root).cook("--cache", cache, code=1)
                self.assertIn(name, [each["path"] for each in elsewhere["diagnostics"]])
                self.limit()
                self.assertEqual((self.errors(), self.project.digests("GameData")), ({}, cooked))
        self.limit(image_side=2048, triangles=2, nesting=64)
        self.assertEqual(self.project.cook()["jobs"], {})

    def test_a_source_within_the_limits_that_the_machine_cannot_hold_fails_alone(self):
        self.project.paint("small.png", "red")
        with (self.project / "large.png").open("wb") as sparse:
            sparse.truncate(3 << 30)
        self.assertEqual(self.errors(), {"large.png": "ran out of memory"})
        self.assertIn("small.png", self.project.assets())

    def grow(self, name, start, size):
        with (self.project / name).open("wb") as sparse:
            sparse.write(start)
            sparse.truncate(size)

    def test_a_source_too_large_to_hold_is_still_refused_by_name(self):
        self.grow("a.tga", struct.pack("<3B9x2H2B", 0, 0, 2, 24000, 24000, 32, 8), 18 + 4 * 24000 ** 2)
        self.grow("a.stl", bytes(80) + struct.pack("<I", 60_000_000), 84 + 50 * 60_000_000)
        errors = self.errors()
        self.assertIn("the limit image_side is", errors["a.tga"])
        self.assertIn("the limit triangles is", errors["a.stl"])

    def test_a_huge_file_of_settings_is_refused_unread(self):
        self.project.paint("a.png", "red")
        self.project.paint("b.png", "red")
        self.grow("a.png.meta", b"", 5 << 30)
        (message,) = self.errors().values()
        self.assertIn("a.png.meta is over 16 MiB", message)
        self.assertIn("b.png", self.project.assets())
        self.grow("galley.toml", b"", 5 << 30)
        self.assertIn("galley.toml is over 16 MiB", self.project.run("cook", code=2).stderr)

    def test_a_text_model_is_counted_before_it_is_built(self):
        self.project.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * 2_000_000)
        self.limit(triangles=1000)
        self.assertIn("the limit triangles is 1000", self.errors()["a.obj"])

    def test_a_worker_that_runs_out_of_memory_says_so(self):
        self.project.write("a.dae", "<COLLADA>" + "<a/>" * 8_000_000 + "</COLLADA>")
        self.limit(worker_memory_mib=256)
        self.assertIn("ran out of memory", self.errors()["a.dae"])

    def test_a_materials_file_past_the_limit_fails_its_model(self):
        self.project.write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.grow("a.mtl", b"", 5 << 30)
        self.assertRegex(self.errors()["a.obj"], "a.mtl.*the limit file_mib is")

    def test_a_job_that_takes_too_long_is_ended(self):
        self.limit(job_seconds=1)
        self.project.write("a.level", '[lightmap]\nsamples = 65536\ntexels_per_metre = 100\n[[lights]]\ntype = "sky"\n'
                                      '[[actors]]\nid = "00000000-0000-4000-8000-000000000001"\nmesh = "builtin:cube"\nscale = 5')
        self.assertIn("the limit job_seconds is 1", self.errors()["a.level"])

    def test_a_lightmap_is_refused_before_it_takes_its_memory(self):
        self.limit(job_memory_mib=1)
        self.project.write("a.level", '[lightmap]\ntexels_per_metre = 100\n[[lights]]\ntype = "sky"\n'
                                      '[[actors]]\nid = "00000000-0000-4000-8000-000000000001"\nmesh = "builtin:cube"\nscale = 5')
        self.assertIn("the limit job_memory_mib is 1", self.errors()["a.level"])

    def test_an_image_wider_than_gpus_take_is_halved_once_it_is_let_in(self):
        pixels = np.full((2, 20000, 3), 100, np.uint8)
        for extension in ("png", "jpg", "tga", "bmp"):
            Image.fromarray(pixels).save(self.project / f"a.{extension}")
        (self.project / "a.psd").write_bytes(photoshop(pixels.transpose(2, 0, 1), 3))
        (self.project / "a.hdr").write_bytes(radiance(pixels + 1.0))
        names = sorted(self.errors())
        self.limit(image_side=20000)
        self.assertEqual(self.errors(), {})
        self.assertEqual([self.project.json("info", name)["width"] for name in names], [10000] * 6)

    def test_a_value_out_of_range_says_the_range(self):
        self.limit(nesting=100_000)
        self.assertRegex(self.project.run("cook", code=2).stderr, "galley.toml:2: nesting cannot be 100000\n.* from 32 to 4096")


class CutShort(ProjectTest):
    """Images, sounds and the other model formats have such tests beside their others."""

    def test_no_part_of_a_model_or_a_shader_is_taken_for_the_whole(self):
        whole = self.copy_of(FROZEN / "project")
        whole.cook()
        whole.run("export", "models/flag.gltf", "-o", whole / "models/flag.glb")
        whole.run("export", "shaders/flat.vert", "-o", whole / "shaders/flat.spv")
        cut = Project(self.folder())
        model = (whole / "models/flag.gltf").read_text()
        (cut / "flag.bin").write_bytes((whole / "models/flag.bin").read_bytes())
        for name in ("models/flag.gltf", "models/flag.glb", "models/flag.bin", "shaders/flat.spv", "shaders/flat.vert"):
            content = (whole / name).read_bytes().removesuffix(b"\n")
            for size in {*range(4, len(content), 52), len(content) - 1}:
                (cut / f"{size}{(whole / name).suffix}").write_bytes(content[:size])
                if name.endswith(".bin"):
                    cut.write(f"uses-{size}.gltf", model.replace("flag.bin", f"{size}.bin"))
        report = cut.cook(code=1)
        self.assertEqual((report["failed"], cut.assets()), (report["sources"], {}))
        self.assertFalse([each for each in report["diagnostics"] if "crashed" in each["message"]])

    def test_no_part_of_a_font_is_taken_for_the_whole(self):
        def sfnt(start):
            return struct.pack(">4sH6x4s4xII", b"OTTO", 1, b"name", start + 28, 8) + bytes(8)

        fonts = {"otf": sfnt(0), "ttf": b"\0\1\0\0" + sfnt(0)[4:], "ttc": struct.pack(">4s4I", b"ttcf", 1 << 16, 2, 20, 56) + sfnt(20) + sfnt(56),
                 "woff": struct.pack(">4s4xI32x", b"wOFF", 44), "woff2": struct.pack(">4s4xI36x", b"wOF2", 48)}
        project = Project(self.folder())
        for extension, font in fonts.items():
            (project / f"whole.{extension}").write_bytes(font)
            for size in range(1, len(font)):
                (project / f"{size}.{extension}").write_bytes(font[:size])
        self.assertEqual({each["message"] for each in project.cook(code=1)["diagnostics"]}, {"the font is cut short"})
        self.assertCountEqual(project.assets(), [f"whole.{extension}" for extension in fonts])

    def test_a_text_model_cut_within_its_last_line_is_refused_or_else_noted(self):
        corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\n"
        face = "f 3/1/1 2/1/1 1/1/1"
        project = Project(self.folder())
        for size in range(1, len(face)):
            project.write(f"{size}.obj", corners + face[:size])
        project.write("continued.obj", corners + "f 3/1/1 \\\n")
        project.write("unended.obj", corners + face)
        project.write("unended.ply", ply(3, 1)[:-99].decode().replace("binary_little_endian", "ascii") + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2")
        report = project.cook(code=1)
        self.assertEqual([each["message"] for each in report["diagnostics"]], ["the OBJ file is cut short: its last line is incomplete"] * len(face))
        self.assertEqual({each["path"] for each in report["notes"] if "may be cut short" in each["message"]}, {"unended.obj", "unended.ply"})
