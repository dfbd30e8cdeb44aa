"""Settings for sub-assets, rules that match nothing, and what `galley info` says of each setting."""

import base64
import io
import json
import struct
import subprocess
import threading

from PIL import Image
from project import GALLEY, Project, ProjectTest

CLIPS = ("Idle", "Run", "RunBack")


def data_uri(data, media="application/octet-stream"):
    return f"data:{media};base64,{base64.b64encode(data).decode()}"


def hero():
    """Returns a glTF of a triangle that three clips move, with two embedded textures."""
    def picture(name, colour):
        file = io.BytesIO()
        Image.new("RGB", (32, 32), colour).save(file, "PNG")
        return {"name": name, "uri": data_uri(file.getvalue(), "image/png")}

    floats = struct.pack("<23f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 2)
    accessors = [(0, "VEC3", 3), (36, "VEC2", 3), (60, "SCALAR", 2), (68, "VEC3", 2)]
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"name": "body", "mesh": 0}],
        "buffers": [{"uri": data_uri(floats), "byteLength": 92}], "bufferViews": [{"buffer": 0, "byteLength": 92}],
        "accessors": [{"bufferView": 0, "byteOffset": at, "componentType": 5126, "type": shape, "count": count}
                      for at, shape, count in accessors],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "images": [picture("skin", "red"), picture("glow", "green")], "textures": [{"source": 0}, {"source": 1}],
        "materials": [{"name": "Body", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
                       "emissiveTexture": {"index": 1}, "emissiveFactor": [1, 1, 1], "occlusionTexture": {"index": 0}}],
        "animations": [{"name": name, "samplers": [{"input": 2, "output": 3}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]} for name in CLIPS]})


class ChosenSettings(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())
        self.project.write("hero.gltf", hero())

    def warnings(self):
        return [f"{each['path']}:{each['line']}: {each['message']}" for each in self.project.cook()["diagnostics"]
                if each["severity"] == "warning"]

    def moving_clips(self):
        return [name for name in CLIPS if self.project.json("info", f"hero.gltf#animation/{name}")["root_motion"]]

    def width(self, texture):
        return self.project.json("info", f"hero.gltf#texture/{texture}")["width"]

    def test_a_rule_reaches_only_the_clips_that_it_names_and_cooks_only_those_again(self):
        self.project.cook()
        self.project.write("galley.toml", '[[rules]]\nmatch = "hero.gltf#animation/Run*"\nroot_motion = "ground"')
        report = self.project.cook()
        self.assertEqual((set(report["jobs"]), report["diagnostics"]), ({"animation"}, []))
        self.assertEqual(self.moving_clips(), ["Run", "RunBack"])

        self.project.write("galley.toml", '[[rules]]\nmatch = "*.gltf#animation/run"\nroot_motion = "ground"')
        self.project.cook()
        self.assertEqual(self.moving_clips(), ["Run"])
        self.assert_equals_clean_cook(self.project)

    def test_a_sidecars_rule_wins_over_its_settings_which_win_over_galley_toml(self):
        self.project.write("galley.toml", '[[rules]]\nmatch = "#texture"\nmax_size = 4')
        self.project.write("hero.gltf.meta", '[[rules]]\nmatch = "texture/glow"\nmax_size = 8\nmobile.max_size = 2\n')
        self.assertEqual(self.warnings(), [])
        self.assertEqual((self.width("skin"), self.width("glow")), (4, 8))

        sidecar = (self.project / "hero.gltf.meta").read_text()
        self.project.write("hero.gltf.meta", sidecar + "[settings]\nmax_size = 16")
        self.project.cook()
        self.assertEqual((self.width("skin"), self.width("glow")), (16, 8))

    def test_a_rule_can_name_the_variant_that_a_material_asked_for(self):
        self.project.cook()
        variant = next(name for name in self.project.assets() if "#texture/skin" in name and "data" in name)
        self.project.write("galley.toml", f'[[rules]]\nmatch = "{variant}"\nformat = "bc4"')
        self.assertEqual(self.warnings(), [])
        self.assertEqual(self.project.json("info", variant)["effective_settings"]["format"]["from"], "galley.toml:3")
        self.assertEqual([self.project.json("info", name)["format"] for name in (variant, "hero.gltf#texture/skin")],
                         ["bc4", "bc7"])

    def test_a_glob_still_matches_a_file_with_a_hash_in_its_name(self):
        self.project.paint("take#2/wall.png", "red", 32)
        self.project.write("galley.toml", '[[rules]]\nmatch = "take#2/*.png"\nmax_size = 8')
        self.assertEqual(self.warnings(), [])
        self.assertEqual(self.project.json("info", "take#2/wall.png")["width"], 8)

    def test_a_rule_that_matches_nothing_gets_a_warning_on_every_cook(self):
        self.project.write("galley.toml", '[[rules]]\nmatch = "porps/**"\nlods = 1\n'
                           '[[rules]]\nmatch = "hero.gltf#animation/Walk*"\nclip_error = 0.1\n'
                           '[[rules]]\nmatch = ["*.fbx", "*.gltf"]\nlods = 1')
        self.project.write("hero.gltf.meta", 'version = 1\nid = "3f2b8c1e-5d47-4a90-b6e3-0c9a7d215f68"\n'
                           '[[rules]]\nmatch = "Run"\nclip_error = 0.1')
        for _ in range(2):
            self.assertEqual([warning.split(" matches")[0] for warning in self.warnings()],
                             ['galley.toml:2: the rule for "porps/**"',
                              'galley.toml:5: the rule for "hero.gltf#animation/Walk*"',
                              'hero.gltf.meta:4: the rule for "Run"'])
        self.assertIn('the rule for "porps/**" matches', self.project.run("cook").stderr)
        self.project.run("cook", "--strict", code=1)

        self.project.write("porps/other.gltf", hero())
        self.assertEqual(len(self.warnings()), 2)

    def test_a_misspelt_pattern_in_a_list_gets_a_warning(self):
        self.project.write("galley.toml", '[[rules]]\nmatch = ["hero.gltf#animation/Run", "hero.gltf#animation/Ilde"]\n'
                           'clip_error = 0.1\n[[rules]]\nmatch = ["hero.gltf", "villain.gltf", "*.fbx"]\nlods = 1')
        self.project.write("hero.gltf.meta", '[[rules]]\nmatch = ["animation/Idle", "animation/Rnu*"]\nclip_error = 1')
        self.assertEqual([warning.split('"')[1] for warning in self.warnings()],
                         ["hero.gltf#animation/Ilde", "villain.gltf", "animation/Rnu*"])

    def test_a_clip_cannot_have_other_axes_than_its_model(self):
        self.project.cook()
        before = self.project.assets()["hero.gltf#animation/Run"]["hash"]
        self.project.write("galley.toml", '[[rules]]\nmatch = "hero.gltf#animation/Run"\nup = "+z"')
        (warning,) = self.warnings()
        self.assertIn('up = "+z" does not apply', warning)
        self.assertEqual(self.project.assets()["hero.gltf#animation/Run"]["hash"], before)

    def test_a_bad_format_is_answered_with_the_formats_of_textures(self):
        self.project.write("galley.toml", '[settings]\nformat = "BC1"')
        self.assertIn('did you mean "bc1"?', self.project.run("cook", code=2).stderr)

    def test_watch_warns_when_such_a_rule_is_saved(self):
        watch = self.enterContext(subprocess.Popen([GALLEY, "watch", self.project.root], text=True,
                                                   stdout=subprocess.PIPE, stderr=subprocess.STDOUT))
        self.addCleanup(watch.kill)
        deadline = threading.Timer(60, watch.kill)
        deadline.start()
        self.addCleanup(deadline.cancel)
        next(line for line in watch.stdout if line.startswith("Watching"))
        self.project.write("galley.toml", '[[rules]]\nmatch = "porps/**"\nlods = 1')
        self.assertIn('the rule for "porps/**" matches', next(line for line in watch.stdout if "warning" in line))

    def test_a_setting_of_the_whole_file_in_a_rule_for_sub_assets_gets_a_warning(self):
        self.project.write("galley.toml", '[[rules]]\nmatch = "hero.gltf#animation/Run"\nscale = 2\nclip_error = 0.1')
        self.assertEqual(self.warnings(),
                         ["galley.toml:3: scale = 2 does not apply to the sub-assets that this rule matches"])

    def test_info_gives_each_value_and_where_it_came_from(self):
        self.project.paint("wall.png", "red", 32)
        self.project.write("galley.toml",
                           '[settings]\ncolor_format = "bc1"\nmax_size = 16\nflip_green = true\nscale = 2')
        self.project.write("wall.png.meta", 'version = 1\nid = "3f2b8c1e-5d47-4a90-b6e3-0c9a7d215f68"\n'
                           "[settings]\nmax_size = 8")
        self.project.cook("--quality", "fast")

        def described(asset, *names):
            settings = self.project.json("info", asset)["effective_settings"]
            return [(settings[name].get("value"), settings[name]["from"], settings[name].get("has_effect", True))
                    for name in names]

        self.assertEqual(described("wall.png", "max_size", "format", "color_format", "quality", "align", "flip_green"),
                         [(8, "wall.png.meta:4", True), ("bc1", "color_format at galley.toml:2", True),
                          ("bc1", "galley.toml:2", True), ("fast", "the quality of the cook", True),
                          ("none", "default", True), (True, "galley.toml:4", False)])
        self.assertEqual(described("hero.gltf", "scale", "lods", "skeleton"),
                         [(2, "galley.toml:5", True), (12, "default", True), (None, "default", True)])
        self.assertRegex(self.project.run("info", "wall.png").stdout, r"max_size = 8 +# wall\.png\.meta:4")
