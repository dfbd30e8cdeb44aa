"""A cook gives the same bytes on another CPU. qemu stands in for one that has no AVX and no fused multiply-add."""

import platform
import shlex
import shutil
import struct
import subprocess
import unittest
from pathlib import Path

import numpy as np
from image_files import P3, matrix_profile, parametric, table_profile
from PIL import Image
from project import FROZEN, GALLEY, ProjectTest
from test_audio import chunk, wav, write_sound
from test_clips import write_fbx_rig
from test_shaders import TEXTURED_HLSL
from test_texture_kinds import photoshop, radiance
from test_textures import painting

QEMU = shutil.which("qemu-x86_64")
WRITE_EXR = Path(GALLEY).with_name("write-exr")
EXR_COMPRESSIONS = ("none", "zip", "piz", "pxr24", "b44", "dwaa", "dwab")
OPUS_IN_OGG = 0x200064

LIT_LEVEL = """[navmesh]
max_slope = 37
[bvh]
[lightmap]
texels_per_metre = {density}
samples = {samples}
[[lights]]
type = "sky"
[[lights]]
type = "sun"
direction = [-1, -0.9, -0.5]
radius = 2
[[lights]]
type = "point"
position = [1, 3, 1]
[[actors]]
id = "00000000-0000-4000-8000-000000000001"
mesh = "more/dunes.obj"
[[actors]]
id = "00000000-0000-4000-8000-000000000002"
mesh = "builtin:sphere"
position = [3, 1, 3]
rotation = [10, 33, 71]
"""

TURNED_COLLADA = """<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 1 0 0 0 1 0</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n"><rotate>0.6 0.8 0 37.3</rotate>
<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>
"""


def music(frames, rate):
    """Two channels of gliding tones over noise, so that every band of a codec has something in it."""
    seconds = np.arange(frames) / rate
    tones = [np.sin(2 * np.pi * (hertz + 900 * seconds) * seconds) for hertz in (220, 1370)]
    return 0.3 * np.column_stack(tones) + np.random.RandomState(1).uniform(-0.1, 0.1, (frames, 2))


def cluttered_level(count):
    """Crates and rugs lie right on a floor, so that many rays meet two surfaces at the same distance."""
    text = '[lightmap]\ntexels_per_metre = 3\nsamples = 8\n[[lights]]\ntype = "sky"\n'
    text += '[[lights]]\ntype = "point"\nposition = [4, 0.2, 4]\nradius = 0.5\n'
    places = np.random.RandomState(1).uniform(0, 9, (count, 3))
    things = [("builtin:cube", 0, -0.5, 0, 0, [20, 1, 20])]
    things += [("more/rug.obj", x, 0, z, 40 * turn, 1) for x, z, turn in places[::3]]
    things += [("builtin:cube", z, 0.5, x, 40 * turn, 1) for x, z, turn in places]
    for number, (mesh, x, y, z, turn, scale) in enumerate(things, 1):
        text += (f'[[actors]]\nid = "00000000-0000-4000-8000-{number:012}"\nmesh = "{mesh}"\n'
                 f"position = [{x}, {y}, {z}]\nrotation = [0, {turn}, 0]\nscale = {scale}\n")
    return text


def add_sounds(folder, seconds):
    rate = 44100
    samples = music(int(seconds * rate), rate)
    for extension in ("mp3", "flac", "aiff", "ogg"):
        write_sound(folder / f"music.{extension}", samples, rate)
    write_sound(folder / "mono.mp3", samples[:, 0], 22050)
    write_sound(folder / "speech.opus", samples, 48000, OPUS_IN_OGG)
    (folder / "float.wav").write_bytes(wav(samples, bits="float"))
    form = struct.pack("<2H2I4HI3H", 0x55, 2, rate, 16000, 1, 0, 12, 1, 2, 417, 1, 0)
    mp3 = (folder / "music.mp3").read_bytes()
    (folder / "mp3.wav").write_bytes(chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", form) + chunk(b"data", mp3)))

    # A lossy encoder can hide a difference in its input, so each decoder and filter is also seen through PCM.
    exact = 'codec = "pcm"\npcm_bits = 24\n'
    variants = [(f"exact_{name}", name, exact) for name in ("music.mp3", "mp3.wav", "music.ogg", "speech.opus")]
    variants += [(f"at_{to}.wav", "float.wav", f"{exact}sample_rate = {to}") for to in (22050, 48000, 31999)]
    variants += [("quiet.wav", "float.wav", exact + "loudness = -23"), ("small.wav", "float.wav", 'codec = "adpcm"')]
    for name, original, settings in variants:
        shutil.copy(folder / original, folder / name)
        (folder / f"{name}.meta").write_text(f"[settings]\n{settings}\n")


def add_images(folder, side):
    pixels = painting(side + 5, side, alpha=True)
    with_alpha = Image.fromarray(pixels)
    opaque = with_alpha.convert("RGB")
    for name in ("leaf.png", "leaf.tga", "leaf.webp"):
        with_alpha.save(folder / name)
    for name in ("wall.bmp", "wall_normal.png", "wall_roughness.png"):
        opaque.save(folder / name)
    opaque.save(folder / "exact.webp", lossless=True)
    opaque.save(folder / "full.jpg", subsampling=0)
    opaque.save(folder / "halved.jpg", subsampling=2, progressive=True)
    Image.fromarray(pixels[..., 0].astype(np.uint16) * 251).save(folder / "height.png")
    (folder / "layers.psd").write_bytes(photoshop(pixels[..., :3].transpose(2, 0, 1), mode=3))
    opaque.save(folder / "wide.png", icc_profile=matrix_profile(P3, parametric(0, 1.8)))
    opaque.convert("CMYK").save(folder / "print.tif", compression="jpeg", icc_profile=table_profile(4, b"mAB "))
    (folder / "sky.hdr").write_bytes(radiance(np.exp(painting(2 * side, side, alpha=False)[..., :3] / 40 - 3)))
    for compression in EXR_COMPRESSIONS:
        subprocess.run([WRITE_EXR, folder / f"{compression}.exr", compression, str(8 * side)], check=True)
        (folder / f"{compression}.exr.meta").write_text('[settings]\nformat = "rgba16f"\n')
    subprocess.run([WRITE_EXR, folder / "glow.exr", "zip", str(side)], check=True)


def add_models(folder, side):
    points = [(x * 8 / side, np.sin(x * 9 / side) * np.cos(z * 7 / side), z * 8 / side)
              for z in range(side) for x in range(side)]
    corners = [z * side + x for z in range(side - 1) for x in range(side - 1)]
    faces = [face for at in corners for face in ((at, at + side, at + 1), (at + 1, at + side, at + side + 1))]
    (folder / "dunes.obj").write_text(
        "".join(f"v {x} {y} {z}\nvt {x / 8} {z / 8}\n" for x, y, z in points) +
        "".join("f " + " ".join(f"{at + 1}/{at + 1}" for at in face) + "\n" for face in faces))
    (folder / "scan.ply").write_text(
        f"ply\nformat ascii 1.0\nelement vertex {len(points)}\nproperty float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n" +
        "".join(f"{x} {y} {z}\n" for x, y, z in points) + "".join(f"3 {a} {b} {c}\n" for a, b, c in faces))
    (folder / "print.stl").write_bytes(bytes(80) + struct.pack("<I", len(faces)) + b"".join(
        struct.pack("<12x9f2x", *points[a], *points[b], *points[c]) for a, b, c in faces))
    (folder / "rug.mtl").write_text("newmtl red\nKd 1 0 0\n")
    (folder / "rug.obj").write_text("mtllib rug.mtl\nusemtl red\nv 0 0 0\nv 0 0 3\nv 3 0 3\nv 3 0 0\nf 1 2 3 4\n")
    (folder / "turned.dae").write_text(TURNED_COLLADA)
    write_fbx_rig(folder / "rig.fbx")
    shutil.copy(FROZEN.parents[1] / "fuzz/seeds/gltf/meshopt.glb", folder)


@unittest.skipUnless(QEMU and platform.machine() == "x86_64", "needs qemu-x86_64 on an x86-64 machine")
class OtherCpuTest(ProjectTest):
    def emulated_galley(self):
        """galley looks for its worker beside itself, so a copy of it gets a script there that starts qemu."""
        folder = self.folder()
        shutil.copy(GALLEY, folder / "galley")
        worker = Path(GALLEY).with_name("galley-worker")
        (folder / "galley-worker").write_text(f'#!/bin/sh\nexec {QEMU} -cpu Nehalem {shlex.quote(str(worker))} "$@"\n')
        (folder / "galley-worker").chmod(0o755)
        return [QEMU, "-cpu", "Nehalem", folder / "galley"]

    def every_default_path(self, size):
        """The frozen project has one asset of each kind. This adds each source format, `size` times the smallest."""
        project = self.copy_of(FROZEN / "project")
        project.write("galley.toml", '[importers]\nraw = ["*.lua"]\n')
        # Opus is no default, and its encoder is documented to differ between CPUs.
        (project / "sounds/opus.wav.meta").unlink()
        project.write("more/textured.frag.hlsl", "#define GAIN pow(sin(0.7), 2.2)\n" + TEXTURED_HLSL)
        project.write("lit.level", LIT_LEVEL.format(density=2 * size, samples=4 * size))
        project.write("cluttered.level", cluttered_level(9 * size))
        add_sounds(project / "more", 0.3 * size * size)
        add_images(project / "more", 16 * size)
        add_models(project / "more", 8 * size)
        return project

    def assert_same_on_both(self, native, code=0, platforms=("desktop", "mobile")):
        emulated = self.copy_of(native.root)
        for name in platforms:
            here = native.cook("--platform", name, code=code)
            there = subprocess.run([*self.emulated_galley(), "cook", emulated.root, "--platform", name, "--json"],
                                   capture_output=True, text=True, timeout=850, check=False)
            self.assertEqual(there.returncode, int(here["failed"] > 0), there.stderr)
            self.assertRegex(there.stdout, '"simd": ?"(sse4|scalar)"')
            ours, theirs = ({asset["name"]: asset["hash"] for asset in each.json("list", "--platform", name)}
                            for each in (native, emulated))
            self.assertGreaterEqual(len(ours), here["sources"] - here["failed"])
            self.assertEqual([asset for asset in sorted(ours) if ours[asset] != theirs.get(asset)], [], name)
        self.assertEqual(native.digests("GameData"), emulated.digests("GameData"))


class SmallFiles(OtherCpuTest):
    def test_every_default_path_gives_the_same_bytes(self):
        self.assert_same_on_both(self.every_default_path(1))
