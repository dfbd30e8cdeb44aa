"""galley-view with no window, on whatever Vulkan device there is: lavapipe, where there is no GPU."""

import math
import shutil
import subprocess

import numpy
from PIL import Image
from project import GALLEY, SAMPLE_GAME, Project
from viewer import BACKGROUND, FRONT, QUAD, VIEWER, Running, ViewerTest, pixels, srgb

TINTED = """#version 450
#include "tint.glsl"
layout(binding = 3) uniform sampler2D base_color_map;
layout(location = 4) in vec4 uvs;
layout(location = 0) out vec4 c;
void main() { c = texture(base_color_map, uvs.xy) * kTint; }
"""


class Viewer(ViewerTest):
    def setUp(self):
        self.project = Project(self.folder())
        self.data = self.project / "GameData/desktop"

    def test_a_picture_replaces_only_an_earlier_picture_in_a_project(self):
        self.project.paint("wall.png", "red")
        self.project.cook()
        before = self.project.digests()
        codes = [subprocess.run([VIEWER, self.data, "wall.png", "-o", self.project / name, "--size", "8x8"],
                                capture_output=True, timeout=300, check=False).returncode
                 for name in ("look.png", "look.png", "wall.png")]
        self.assertEqual([code == 0 for code in codes], [True, True, False])
        self.assertLessEqual(before.items(), self.project.digests().items())

    def test_the_sample_level_is_the_same_from_a_pak_and_has_its_known_pixels(self):
        game = self.copy_of(SAMPLE_GAME)
        game.cook()
        game.run("pack", "-o", paks := self.folder())
        view = ("levels/yard.level", "--yaw", "0", "--pitch", "90", "--at", "0,0,0")
        picture = self.render(game / "GameData/desktop", *view, size="400x400")
        numpy.testing.assert_array_equal(picture, self.render(paks, *view, size="400x400"))

        sky = numpy.array([0.6, 0.75, 1]) * 0.45
        self.assert_near(picture[0, 0], srgb(sky), 1)
        lawn = numpy.flatnonzero(numpy.abs(picture[200] - picture[0, 0]).max(axis=1) > 8)

        def at(picture, x, z):
            return picture[round(200 + z * len(lawn) / 16), round(200 + x * len(lawn) / 16)]

        # Open ground gets the sky, and the sun at its angle. A dielectric seen head on mirrors 4% of that.
        sun = numpy.array([1, 0.9, 0.75]) * 3.5 * (0.9 / math.hypot(1, 0.9, 0.5)) / math.pi
        albedo = numpy.array([0.2, 0.32, 0.1]) * 0.96 + 0.04
        self.assert_near(at(picture, 6.5, -6.5), srgb(albedo * (sky + sun)), 3)
        self.assertTrue((at(picture, 0, -0.9) < srgb(albedo * sky * 1.1)).all(), "the wall's shadow")
        # Where water.frag's ripples are nothing, the pond has its material's colour.
        self.assert_near(at(picture, -2.6, 4.2), srgb([0.03, 0.16, 0.3]), 1)

        walked = self.render(paks, *view, "--navmesh", size="400x400")
        self.assertGreater(at(walked, 6.5, -6.5)[2], at(picture, 6.5, -6.5)[2] + 50)
        self.assert_near(at(walked, 7.9, 0), at(picture, 7.9, 0), 0)

    def test_the_engines_axes_and_vertex_layout_do_not_change_the_picture(self):
        pictures = []
        for settings in ("", 'up = "+z"\nhandedness = "left"\nwinding = "cw"\n'
                         'vertex_layout = "position:float32 | normal:oct16 tangent:oct16 | uv0:float16 uv1?"'):
            art = self.sample_art()
            art.write("galley.toml", f"[settings]\n{settings}\n")
            art.write("a.level", "".join(f'[[actors]]\nid = "00000000-0000-0000-0000-00000000000{number}"\nmesh = "props/crate.gltf"\n{lines}\n'
                                         for number, lines in ((1, "rotation = [0, 20, 0]"), (2, "position = [1.5, 0, 0]\nscale = [-1, 2, 1]"))))
            art.cook()
            pictures.append(self.render(art / "GameData/desktop", "a.level", "--normals", size="128x128"))
        self.assertLess(numpy.abs(pictures[0] - pictures[1]).mean(), 0.2)
        # The camera is above, in front and to the left, so every face that it should see faces one of those ways.
        normals = pictures[0][numpy.abs(pictures[0] - srgb(BACKGROUND)).max(axis=2) > 2]
        self.assertGreater((normals.max(axis=1) > 220).mean(), 0.85)

    def test_a_texture_shows_its_pixels_and_one_mip_alone(self):
        picture = Image.new("RGB", (8, 8), (200, 30, 90))
        picture.paste((0, 0, 0), (4, 0, 8, 8))
        picture.save(self.project / "a.png")
        self.project.write("a.png.meta", '[settings]\nformat = "rgba8"\nusage = "data"\n')
        self.project.cook()
        shown = self.render(self.data, "a.png", size="128x64")
        for x, expected in ((10, srgb(BACKGROUND)), (40, (200, 30, 90)), (90, (0, 0, 0))):
            self.assert_near(shown[32, x], expected, 1)
        self.assert_near(self.render(self.data, "a.png", "--mip", "3")[32, 5], (100, 15, 45))

    def test_a_volume_shows_its_slices_and_one_channel_shows_as_gray(self):
        slices = Image.new("L", (9, 3), 40)
        slices.paste(120, (3, 0, 6, 3))
        slices.paste(200, (6, 0, 9, 3))
        for name in ("r8", "r16", "r32f"):
            slices.save(self.project / f"{name}.png")
            self.project.write(f"{name}.png.meta", f'[settings]\nusage = "data"\nlayout = "volume"\nformat = "{name}"\n')
        self.project.cook()
        for name in ("r8", "r16", "r32f"):
            shown = self.render(self.data, f"{name}.png", size="96x32")
            for x, gray in ((16, 40), (48, 120), (80, 200)):
                self.assert_near(shown[16, x], (gray,) * 3, 1)

    def test_under_an_even_environment_matt_and_metal_show_their_colour(self):
        (self.project / "even.hdr").write_bytes(b"#?RADIANCE\n\n-Y 32 +X 64\n" + bytes([128, 128, 128, 128]) * 64 * 32)
        colour = numpy.array([0.8, 0.4, 0.1])
        for lines, expected in (("metallic = 1\nroughness = 0.2", colour / 2), ("emissive = [0, 0, 0.3]", (colour * 0.96 + 0.04) / 2 + (0, 0, 0.3))):
            self.quad(self.project, f"base_color = {colour.tolist()}\n{lines}\n")
            self.project.cook()
            picture = self.render(self.data, "quad.obj", *FRONT, "--environment", "even.hdr", "--zoom", "0.5")
            self.assert_near(picture[32, 32], srgb(expected))
            self.assert_near(picture[1, 1], srgb([0.5] * 3))

    def test_edits_change_the_picture_and_no_handle_and_a_broken_shader_leaves_the_last(self):
        self.quad(self.project, 'shader = "a.frag"\ntextures.base_color = "a.png"\n')
        self.project.write("a.frag", TINTED)
        self.project.write("tint.glsl", "const vec4 kTint = vec4(1);\n")
        self.project.paint("a.png", "white")
        watch = Running(self, GALLEY, "watch", self.project.root)
        self.assertEqual(watch.next(), {"event": "ready"})
        out = self.folder() / "out.png"
        viewer = Running(self, VIEWER, self.data, "quad.obj", "-o", out, "--follow", "--size", "64x64", "--validate", *FRONT)

        def handles(event):
            return {name: (each["index"], each["generation"]) for name, each in event["handles"].items()}

        first = handles(viewer.next())
        self.assertLessEqual({"quad.obj", "quad.material", "a.png", "a.frag"}, set(first))
        self.assert_near(pixels(out)[10, 10], (255, 255, 255), 0)

        def expect(top_left, bottom_right):
            while True:
                event = viewer.next()
                self.assertEqual(handles(event), first)
                if numpy.abs(pixels(out)[[10, 54], [10, 54]] - [top_left, bottom_right]).max() <= 1:
                    return

        self.project.paint("a.png", "yellow")
        expect((255, 255, 0), (255, 255, 0))
        self.project.write("quad.obj", QUAD.replace(" 4/4", ""))
        expect(srgb(BACKGROUND), (255, 255, 0))
        self.project.write("tint.glsl", "const vec4 kTint = vec4(0, 1, 1, 1);\n")
        expect(srgb(BACKGROUND), (0, 255, 0))

        good = out.read_bytes()
        self.project.write("tint.glsl", "\nconst vec4 kTint = oops;\n")
        while (event := viewer.next())["event"] == "frame":
            pass
        self.assertIn("a.frag:2: error: in tint.glsl:2: 'oops' : undeclared identifier", event["message"])
        self.assertEqual(out.read_bytes(), good)
        self.project.write("tint.glsl", "const vec4 kTint = vec4(1, 0, 0, 1);\n")
        while viewer.next()["event"] != "mended":
            pass
        expect(srgb(BACKGROUND), (255, 0, 0))
        self.assertEqual((viewer.stop(), watch.stop()), (0, 0))

    def test_a_material_keeps_its_keywords_where_the_viewers_do_not_fit_its_shader(self):
        self.quad(self.project, 'shader = "a.frag"\nkeywords.RED = 1\n')
        self.project.write("a.frag", "#version 450\n#pragma variant SKINNED OFF ON\n#pragma variant RED 0 1\n"
                           "layout(location = 0) out vec4 c;\nvoid main() { c = vec4(RED, 0, 0, 1); }")
        self.project.cook()
        self.assert_near(self.render(self.data, "quad.obj", *FRONT)[32, 32], (255, 0, 0), 0)

    def test_black_vertex_colours_do_not_hide_a_texture(self) -> None:
        self.quad(self.project, 'unlit = true\n[textures]\nbase_color = "red.png"\n')
        self.project.paint("red.png", "red")
        self.project.write("quad.mtl", "newmtl default\nmap_Kd red.png\n")
        black = "".join(line + " 0 0 0\n" if line.startswith("v ") else line + "\n" for line in QUAD.splitlines())
        self.project.write("quad.obj", "mtllib quad.mtl\nusemtl default\n" + black)
        self.project.cook()
        self.assertIn("color", [each["name"] for each in self.project.json("info", "quad.obj")["attributes"]])
        self.assert_near(self.render(self.data, "quad.obj", *FRONT)[32, 32], (255, 0, 0))

    def test_collision_shows_only_when_asked_for(self):
        self.project.write("wall.obj", "o Wall\n" + QUAD + "o UBX_Wall\nv -3 -3 0\nv 3 -3 0\nv 3 3 0\nv -3 3 0\nf 5 6 7 8\n")
        self.project.cook()
        plain, shown = (self.render(self.data, "wall.obj", *FRONT, *flags) for flags in ((), ("--collision",)))
        alone = self.render(self.data, "wall.obj#collision/collision", *FRONT)
        self.assertEqual([numpy.ptp(picture[20, 28]) > 20 for picture in (plain, shown, alone)], [False, True, True])

    def test_an_actors_camera_sees_a_spots_cone_and_no_invisible_actor(self):
        actors = ('mesh = "builtin:plane"\nscale = 20', 'mesh = "builtin:cube"\nposition = [0, 3, 0]\nvisible = false',
                  'name = "Eye"\nposition = [0, 5, 0]\nrotation = [-90, 0, 0]\ncamera.fov = 90\n'
                  'light = { type = "spot", intensity = 40, inner_angle = 20, outer_angle = 25 }')
        self.project.write("a.level", "".join(f'[[actors]]\nid = "00000000-0000-4000-8000-00000000000{index}"\n{text}\n'
                                              for index, text in enumerate(actors, 1)))
        self.project.cook()
        # The cone ends 32 * tan(25 degrees) = 15 pixels from the middle.
        row = self.render(self.data, "a.level", "--camera", "Eye")[32, :, 0]
        self.assertGreater(row[32:43].min(), row[48:].max() + 80)

    def test_a_project_may_replace_the_viewers_own_shaders(self):
        self.quad(self.project, "unlit = true\n")
        own = shutil.copytree(SAMPLE_GAME.parents[1] / "src/view/data/galley-view", self.project / "galley-view", ignore=shutil.ignore_patterns("pbr.*", "*.pipeline"))
        (own / "plain.frag").write_text((own / "plain.frag").read_text().replace("vec4(base.rgb, 1.0)", "vec4(0.0, 0.0, 1.0, 1.0)"))
        self.project.cook()
        self.assert_near(self.render(self.data, "quad.obj", *FRONT)[32, 32], (0, 0, 255), 0)

    def test_what_cannot_be_shown_is_an_error_that_names_it(self):
        self.quad(self.project, 'shader = "a.frag"\n')
        self.project.write("a.frag", "#version 450\nlayout(location = 9) in vec4 tint;\nlayout(location = 0) out vec4 c;\nvoid main() { c = tint; }")
        self.project.cook()
        for arguments, code, words in (((self.data, "qad.obj"), 1, 'no asset is called "qad.obj"'), ((self.data, "a.frag"), 1, "a.frag is no mesh"),
                                       ((self.data, "quad.obj"), 1, "tint, at location 9"), ((self.project / "none", "quad.obj"), 2, "galley cook"),
                                       ((self.data, "quad.obj", "--size", "0x4"), 2, "--size")):
            result = subprocess.run([VIEWER, *arguments, "-o", self.folder() / "a.png"], capture_output=True, text=True, timeout=300, check=False)
            self.assertEqual(result.returncode, code, result.stderr)
            self.assertIn(words, result.stderr)
