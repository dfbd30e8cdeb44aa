"""Cooks .blend files that Blender makes here, and compares tangents with Blender's."""

import json
import os
import shutil
import struct
import subprocess
import unittest

import numpy as np
from project import CORPUS, Project, ProjectTest
from test_meshes import Gltf

BLENDER = shutil.which("blender")
PRELUDE = "import bpy\nbpy.ops.wm.read_factory_settings(use_empty=True)\n"
ADD_CUBE = """
def cube(name, **options):
    bpy.ops.mesh.primitive_cube_add(**options)
    bpy.context.object.name = name
    return bpy.context.object
"""


def in_blender(script):
    subprocess.run([BLENDER, "-b", "--factory-startup", "-noaudio", "--python-exit-code", "1", "--python-expr",
                    PRELUDE + ADD_CUBE + script], env={"PATH": os.defpath}, capture_output=True, check=True)


@unittest.skipUnless(BLENDER, "needs Blender")
class BlendFiles(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())

    def save(self, name, script, compress=False):
        path = str(self.project / name)
        in_blender(f"{script}\nbpy.ops.wm.save_as_mainfile(filepath={path!r}, compress={compress})\n"
                   "bpy.ops.file.make_paths_relative()\nbpy.ops.wm.save_mainfile()")

    def cooked(self, name):
        self.assertEqual(self.project.cook()["diagnostics"], [])
        return self.project.json("info", name)

    def error(self):
        return " ".join(each["message"] for each in self.project.cook(code=1)["diagnostics"])

    def test_modifiers_apply_and_hidden_objects_stay_out_each_by_a_setting(self):
        self.save("a.blend", "cube('row', location=(0, 0, 5)).modifiers.new('m', 'ARRAY').count = 3\n"
                             "cube('guide').hide_set(True)", compress=True)
        triangles = lambda mesh: {part["name"]: part["triangles"] for part in mesh["parts"]}
        self.assertRegex(self.project.cook()["notes"][0]["message"], 'hidden nodes.*"guide"')
        mesh = self.cooked("a.blend")
        self.assertEqual(triangles(mesh), {"row": 36})
        self.assertEqual(mesh["bounds"], {"min": [-1, 4, -1], "max": [5, 6, 1]})
        self.assert_equals_clean_cook(self.project)
        (self.project / "galley.toml").write_text("[settings]\napply_modifiers = false\ninclude_hidden = true\n")
        self.assertEqual(triangles(self.cooked("a.blend")), {"row": 12, "guide": 12})

    def test_the_scenes_unit_applies(self):
        self.save("a.blend", "bpy.context.scene.unit_settings.scale_length = 0.01\ncube('box', size=100)")
        self.assertEqual(self.cooked("a.blend")["bounds"]["max"], [0.5, 0.5, 0.5])

    def test_an_excluded_kit_shows_only_where_it_is_instanced(self):
        self.save("a.blend", """
kit = bpy.data.collections.new('kit')
bpy.context.scene.collection.children.link(kit)
kit.objects.link(cube('post'))
bpy.context.scene.collection.objects.unlink(kit.objects[0])
bpy.ops.object.collection_instance_add(collection='kit', location=(10, 0, 0))
bpy.context.view_layer.layer_collection.children[0].exclude = True""")
        self.assertEqual(self.cooked("a.blend")["bounds"], {"min": [9, -1, -1], "max": [11, 1, 1]})

    def test_what_particles_instance_becomes_real(self):
        self.save("a.blend", """
stone = cube('stone')
stone.hide_render = True
bpy.ops.mesh.primitive_plane_add()
hair = bpy.context.object.modifiers.new('m', 'PARTICLE_SYSTEM').particle_system.settings
hair.type, hair.count, hair.render_type, hair.instance_object = 'HAIR', 10, 'OBJECT', stone""")
        self.assertEqual(self.cooked("a.blend")["lods"][0]["triangles"], 2 + 10 * 12)

    def test_a_linked_library_is_an_input(self):
        library = self.project / "kit/lib.blend"
        library.parent.mkdir()
        self.save("kit/lib.blend", "cube('post', size=2)")
        self.save("a.blend", f"with bpy.data.libraries.load({str(library)!r}, link=True) as (_, to): to.objects = ['post']\n"
                             "bpy.context.scene.collection.objects.link(to.objects[0])")
        self.assertEqual(self.cooked("a.blend")["bounds"]["max"], [1, 1, 1])
        self.save("kit/lib.blend", "cube('post', size=4)")
        self.assertEqual(self.cooked("a.blend")["bounds"]["max"], [2, 2, 2])
        library.unlink()
        self.assertIn("lib.blend", self.error())

    def test_an_image_file_is_referred_to_and_not_copied(self):
        self.project.paint("wood.png", "brown")
        self.save("a.blend", f"""
material = bpy.data.materials.new('oak')
material.use_nodes = True
image = material.node_tree.nodes.new('ShaderNodeTexImage')
image.image = bpy.data.images.load({str(self.project / "wood.png")!r})
material.node_tree.links.new(image.outputs[0], material.node_tree.nodes['Principled BSDF'].inputs[0])
cube('box').data.materials.append(material)""")
        self.assertEqual(self.cooked("a.blend#material/oak")["dependencies"], [self.project.assets()["wood.png"]["id"]])

    def test_a_script_in_the_file_does_not_run(self):
        mark = self.folder() / "ran"
        self.save("a.blend", f"cube('box')\ntext = bpy.data.texts.new('auto.py')\ntext.use_module = True\n"
                             f"text.write({f'open({str(mark)!r}, chr(119))'!r})")
        self.cooked("a.blend")
        self.assertFalse(mark.exists())
        subprocess.run([BLENDER, "-b", "-y", self.project / "a.blend"], env={"PATH": os.defpath}, capture_output=True)
        self.assertTrue(mark.exists())

    def test_another_blender_cooks_it_again_and_an_older_one_is_refused(self):
        self.save("a.blend", "cube('box')")
        self.project.cook()
        wrapper = self.folder() / "blender"
        for version, code in (("9.9.0", 0), ("2.80.0", 1)):
            wrapper.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo Blender {version} && exit\nexec {BLENDER} "$@"\n')
            wrapper.chmod(0o755)
            report = self.project.cook(code=code, env={"GALLEY_BLENDER": str(wrapper)})
            self.assertEqual((report["cooked"], report["failed"]), (1 - code, code))
        self.assertIn("2.80 is too old", report["diagnostics"][0]["message"])


@unittest.skipUnless(BLENDER and CORPUS.is_dir(), "needs Blender and the corpus")
class Tangents(ProjectTest):
    def test_they_agree_with_blenders_on_mirrored_uvs(self):
        (source,) = (CORPUS / "gltf/NormalTangentMirrorTest").rglob("*.glb")
        model, project = Gltf(source), Project(self.folder())
        (primitive,) = model.json["meshes"][0]["primitives"]
        del primitive["attributes"]["TANGENT"]
        text = json.dumps(model.json).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(model.buffers[0]), b"BIN\0") + model.buffers[0]
        (project / "a.glb").write_bytes(struct.pack("<4s2I", b"glTF", 2, 12 + len(body)) + body)
        project.cook("--quality", "fast")
        out = self.folder()
        project.run("export", "a.glb", "-o", out / "a.glb")

        # Blender's own glTF importer is no part of what is compared.
        indices = model.read(primitive["indices"]).ravel()
        np.savez(out / "in.npz", faces=indices.reshape(-1, 3), **{name: model.read(index) for name, index in primitive["attributes"].items()})
        in_blender(f"""
import numpy as np
given = np.load({str(out / "in.npz")!r})
mesh = bpy.data.meshes.new('m')
mesh.from_pydata(given['POSITION'].tolist(), [], given['faces'].tolist())
mesh.polygons.foreach_set('use_smooth', [True] * len(mesh.polygons))
if hasattr(mesh, 'use_auto_smooth'): mesh.use_auto_smooth = True
mesh.normals_split_custom_set_from_vertices(given['NORMAL'].tolist())
mesh.uv_layers.new().data.foreach_set('uv', (given['TEXCOORD_0'] * [1, -1] + [0, 1])[given['faces'].ravel()].ravel())
mesh.calc_tangents()
np.save({str(out / "out.npy")!r}, [[*loop.tangent, loop.bitangent_sign] for loop in mesh.loops])""")
        expected, corners = np.load(out / "out.npy"), model.read(primitive["attributes"]["POSITION"])[indices]

        cooked = Gltf(out / "a.glb")
        (ours,) = cooked.json["meshes"][0]["primitives"]
        points, tangents = (cooked.read(ours["attributes"][name])[cooked.read(ours["indices"]).ravel()] for name in ("POSITION", "TANGENT"))
        self.assertEqual(len(points), len(corners))
        # The cook reorders triangles, so a corner is known by its place and its triangle's centre.
        key = lambda each: np.hstack([each, each.reshape(-1, 3, 3).mean(axis=1).repeat(3, axis=0)])
        our_keys = key(points)
        actual = tangents[[np.abs(our_keys - each).sum(axis=1).argmin() for each in key(corners)]]
        self.assertEqual(set(expected[:, 3]), {-1, 1})
        np.testing.assert_array_equal(actual[:, 3], expected[:, 3])
        self.assertLess(np.degrees(np.arccos((actual[:, :3] * expected[:, :3]).sum(axis=1).clip(-1, 1))).max(), 1)
