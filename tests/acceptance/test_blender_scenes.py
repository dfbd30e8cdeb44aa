"""What a .blend holds that Blender's exporter would drop or get wrong. Each test runs with each Blender at hand."""

import json
import os
import shutil
import struct
import subprocess
import unittest
from pathlib import Path
from typing import Any

from PIL import Image
from project import Project, ProjectTest
from test_meshes import Gltf

INSTALLED = shutil.which("blender")
OF_DEBIAN_13 = os.environ.get("GALLEY_BLENDER_4", str(Path(__file__).resolve().parents[2] / "build/blender/blender"))
PRELUDE = """
import bpy
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene

def cube(name, **options):
    bpy.ops.mesh.primitive_cube_add(**options)
    bpy.context.object.name = name
    return bpy.context.object

def material(name):
    global tree, output, principled
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    cube(name).data.materials.append(made)
    tree = made.node_tree
    output, principled = tree.nodes['Material Output'], tree.nodes['Principled BSDF']
    return made

def node(kind, *inputs, **fields):
    "Returns the first output of a new node. Each of `inputs` is a value, an output or None."
    made = tree.nodes.new('ShaderNode' + kind)
    for name, value in fields.items():
        setattr(made, name, value)
    for socket, value in zip([each for each in made.inputs if each.enabled], inputs):
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, socket)
        elif value is not None:
            socket.default_value = value
    return next(each for each in made.outputs if each.enabled)

def picture(name):
    return node('TexImage', image=bpy.data.images.load(FOLDER + '/' + name))

def connect(source, name):
    tree.links.new(source, (output if name in output.inputs else principled).inputs[name])

def slide(item, first, last):
    for frame, x in ((first, 0), (last, 1)):
        item.location.x = x
        item.keyframe_insert('location', frame=frame)
    return item.animation_data.action

def rig():
    bpy.ops.object.armature_add()
    armature, skin = bpy.context.object, cube('skin')
    skin.vertex_groups.new(name='Bone').add(range(8), 1, 'REPLACE')
    skin.modifiers.new('m', 'ARMATURE').object = skin.parent = armature
    return armature
"""


def as_blender_5_writes_it(blend: bytes) -> bytes:
    """Gives a file of Blender 3 or 4 the longer header, and the block headers of 32 bytes."""
    result, at = bytearray(b"BLENDER17-01v0" + blend[9:12]), 12
    while at < len(blend):
        code, size, address, layout, count = struct.unpack_from("<4siQii", blend, at)
        result += struct.pack("<4siQqq", code, layout, address, size, count) + blend[at + 24:at + 24 + size]
        at += 24 + size
    return bytes(result)


def without_placeholders(blend: bytes) -> bytes:
    """Leaves each Library block with nothing to read from its file, as Blender 5 does for packed assets."""
    result, at = bytearray(blend[:12]), 12
    while at < len(blend):
        end = at + 24 + struct.unpack_from("<i", blend, at + 4)[0]
        result += b"" if blend[at:at + 4] == b"ID\0\0" else blend[at:end]
        at = end
    return bytes(result)


@unittest.skipUnless(INSTALLED, "needs Blender")
class Scenes(ProjectTest):
    blender = INSTALLED

    def setUp(self) -> None:
        self.project = Project(self.folder())

    def save(self, script: str, path: Path | None = None) -> None:
        text = (f"FOLDER = {str(self.project.root)!r}\n{PRELUDE}\n{script}\n"
                f"bpy.ops.wm.save_as_mainfile(filepath={str(path or self.project / 'a.blend')!r}, compress=False)")
        ran = subprocess.run([self.blender, "-b", "--factory-startup", "-noaudio", "--python-exit-code", "1",
                              "--python-expr", text], env={"PATH": os.defpath}, capture_output=True, text=True)
        self.assertEqual(ran.returncode, 0, ran.stderr)

    def cook(self, script: str = "", code: int = 0) -> list[str]:
        """Returns the messages of the errors, warnings and notes."""
        if script:
            self.save(script)
        self.project.write("galley.toml", '[settings]\ncolor_format = "rgba8"\ndata_format = "rgba8"\n')
        report = self.project.cook(code=code, env={"GALLEY_BLENDER": self.blender})
        return [each["message"] for each in report["diagnostics"] + report["notes"]]

    def assert_named(self, messages: list[str], *expected: str) -> None:
        """Each of `expected` is a pattern for one message, and there are no others."""
        self.assertEqual(len(messages), len(expected), messages)
        for pattern in expected:
            self.assertRegex("\n".join(messages), pattern)

    def exported(self, asset: str, extension: str) -> Path:
        path = self.folder() / f"out.{extension}"
        self.project.run("export", asset, "-o", path, env={"GALLEY_BLENDER": self.blender})
        return path

    def info(self, asset: str) -> Any:
        return self.project.json("info", asset, env={"GALLEY_BLENDER": self.blender})

    def material(self, name: str) -> Any:
        return json.loads(self.exported(f"a.blend#material/{name}", "json").read_text())

    def texel(self, material: str, role: str) -> tuple[int, ...]:
        with Image.open(self.exported(self.material(material)["textures"][role]["id"], "png")) as picture:
            return picture.convert("RGB").getpixel((1, 1))

    def assert_near(self, actual: Any, expected: Any, delta: float = 0.01) -> None:
        self.assertLessEqual(max(abs(a - b) for a, b in zip(actual, expected, strict=True)), delta, actual)

    def test_simple_shaders_give_their_values(self) -> None:
        self.assertEqual(self.cook("""
red = (0.8, 0.1, 0.1, 1)
material('diffuse'), connect(node('BsdfDiffuse', red), 'Surface')
material('glossy'), connect(node('BsdfAnisotropic', red, 0.2), 'Surface')
material('lamp'), connect(node('Emission', red, 5), 'Surface')
material('lit'), connect(node('AddShader', node('Emission', red), node('BsdfDiffuse', (0, 0, 1, 1))), 'Surface')
material('veil').blend_method = 'BLEND'
connect(node('MixShader', 0.25, node('BsdfDiffuse', red), node('BsdfTransparent')), 'Surface')
material('glass'), connect(node('BsdfGlass', red), 'Surface')
material('flat'), connect(node('Background', red), 'Surface')
material('sum'), connect(node('Math', 0.125, 0.25), 'Roughness')"""), [])
        red = [0.8, 0.1, 0.1]
        diffuse, glossy, lamp, lit = map(self.material, ("diffuse", "glossy", "lamp", "lit"))
        self.assert_near([*diffuse["base_color"], diffuse["metallic"], diffuse["roughness"]], [*red, 1, 0, 1])
        self.assert_near([*glossy["base_color"], glossy["metallic"], glossy["roughness"]], [*red, 1, 1, 0.2])
        self.assert_near(lamp["emissive"] + lamp["base_color"], [4, 0.5, 0.5, 0, 0, 0, 1])
        self.assert_near(lit["emissive"] + lit["base_color"], [*red, 0, 0, 1, 1])
        self.assert_near(self.material("veil")["base_color"], [*red, 0.75])
        self.assertEqual(self.material("veil")["alpha_mode"], "blend")
        self.assertEqual(self.material("glass")["parameters"]["KHR_materials_transmission.transmissionFactor"], 1)
        self.assertTrue(self.material("flat")["unlit"])
        self.assertEqual(self.material("sum")["roughness"], 0.375)

    def test_groups_reroutes_muted_nodes_and_tints_keep_the_picture(self) -> None:
        self.project.paint("wood.png", (200, 40, 40))
        self.assertEqual(self.cook("""
material('m')
outer, tree = tree, bpy.data.node_groups.new('g', 'ShaderNodeTree')
for side, kind in (('INPUT', 'NodeSocketColor'), ('OUTPUT', 'NodeSocketShader')):
    if hasattr(tree, 'interface'):
        tree.interface.new_socket('s', in_out=side, socket_type=kind)
    else:
        (tree.inputs if side == 'INPUT' else tree.outputs).new(kind, 's')
reroute = tree.nodes.new('NodeReroute')
tree.links.new(tree.nodes.new('NodeGroupInput').outputs[0], reroute.inputs[0])
tinted = node('Mix', 1, reroute.outputs[0], (0.5, 0.25, 1, 1), data_type='RGBA', blend_type='MULTIPLY')
tree.links.new(node('BsdfDiffuse', tinted), tree.nodes.new('NodeGroupOutput').inputs[0])
inner, tree = tree, outer
connect(node('Group', node('Invert', 1, picture('wood.png'), mute=True), node_tree=inner), 'Surface')"""), [])
        material = self.material("m")
        self.assertEqual(material["textures"]["base_color"]["id"], self.project.assets()["wood.png"]["id"])
        self.assertEqual(material["base_color"], [0.5, 0.25, 1, 1])

    def test_other_nodes_give_the_nearest_colour_or_picture_and_are_named(self) -> None:
        self.project.paint("wood.png", (200, 40, 40))
        self.project.paint("gloss.png", (55, 55, 55))
        self.assert_named(self.cook("""
material('shifted'), connect(node('HueSaturation', 0.5 + 1 / 3, 1, 1, 1, picture('wood.png'), name='Hue'), 'Base Color')
gloss = picture('gloss.png')
gloss.node.image.colorspace_settings.name = 'Non-Color'
connect(node('Invert', 1, gloss, name='Flip'), 'Roughness')
material('moss')
ramp = node('ValToRGB', node('TexNoise', name='Noise'))
for stop, green in zip(ramp.node.color_ramp.elements, (0.2, 0.6)):
    stop.color = (0.1, green, 0, 1)
connect(ramp, 'Base Color')
connect(node('Bump', name='Dents'), 'Normal')
tree.links.new(picture('gloss.png'), tree.nodes['Dents'].inputs['Height'])
material('boxed'), connect(picture('wood.png'), 'Base Color')
tree.nodes['Image Texture'].projection = 'BOX'"""),
                          'nearest colour.*"moss: Noise", "shifted: Flip", "shifted: Hue"', 'left out: "moss: Dents"$',
                          '"boxed: Image Texture"')
        self.assert_near(self.texel("shifted", "base_color"), (40, 200, 40), 1)
        self.assert_near(self.texel("shifted", "metallic_roughness")[1:2], [200], 1)
        self.assert_near(self.material("moss")["base_color"], [0.1, 0.4, 0, 1])
        self.assertEqual(self.material("moss")["textures"], {})

    def test_a_principled_shader_outweighs_one_that_is_added_to_it(self) -> None:
        self.assert_named(self.cook("""
material('leaf'), connect(node('AddShader', node('BsdfTranslucent'), principled.outputs[0]), 'Surface')
principled.inputs['Metallic'].default_value = 0.25"""), '"leaf: Add Shader"$')
        self.assertEqual(self.material("leaf")["metallic"], 0.25)

    def test_each_action_is_a_whole_clip_from_time_zero(self) -> None:
        self.assert_named(self.cook("""
scene.frame_end = 30
slide(cube('door'), 1, 25).name = 'open'
slide(cube('gate'), -12, 48).name = 'long'
lift = cube('lift')
track = lift.animation_data_create().nla_tracks.new()
for name, start in (('up', 1), ('down', 40)):
    action = slide(lift, 5, 17)
    action.name, lift.animation_data.action = name, None
    track.strips.new(name, start, action)
spare = slide(lift, 1, 9)
spare.name, spare.use_fake_user, lift.animation_data.action = 'spare', True, None"""), '"lift: NlaTrack"', '"spare"')
        for name, seconds in (("open", 1), ("long", 2.5), ("up", 0.5), ("down", 0.5)):
            self.assertEqual(self.info(f"a.blend#animation/{name}")["duration"], seconds, name)

    def test_vertex_colours_that_no_node_shows_are_kept(self) -> None:
        self.assertEqual(self.cook("""
material('m')
colours = bpy.context.object.data.color_attributes
for each in colours.new('mask', 'FLOAT_COLOR', 'CORNER').data:
    each.color = (1, 0, 0, 1)
colours.render_color_index = colours.active_color_index = 0"""), [])
        model = Gltf(self.exported("a.blend", "glb"))
        colours = model.read(model.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"])
        self.assertEqual([bool(each) for each in colours.max(axis=0)[:3]], [True, False, False])

    def test_the_artists_custom_properties_are_kept_and_a_tools_are_not(self) -> None:
        self.assert_named(self.cook("""
material('oak')['sound'] = 'thud'
door = bpy.context.object
door['health'], door['opens'], door['some_addon'], door['rig_id'] = 25, cube('hall'), {'on': 1}, 'x'
door['broken'] = float('nan')
door.cycles.use_motion_blur = False
armature = rig()
armature.pose.bones[0]['socket'], armature.data.bones[0]['mass'] = 'hand', 2.5"""), '"broken", "some_addon"')
        self.assertEqual(self.material("oak")["parameters"]["sound"], "thud")
        skeleton = json.loads(self.exported("a.blend#skeleton/skeleton", "json").read_text())
        properties = {item["name"]: item["properties"] for item in self.info("a.blend")["parts"] + skeleton["joints"]}
        self.assertEqual(properties["oak"], {"health": 25, "opens": "hall"})
        self.assertEqual(properties["Bone"], {"socket": "hand", "mass": 2.5})

    def test_curves_text_and_metaballs_become_meshes(self) -> None:
        self.assertEqual(self.cook("""
bpy.ops.curve.primitive_bezier_circle_add()
bpy.context.object.name, bpy.context.object.data.bevel_depth = 'ring', 0.1
bpy.ops.curve.primitive_nurbs_path_add()
bpy.ops.surface.primitive_nurbs_surface_sphere_add()
bpy.ops.object.text_add()
for x in (20, 21):
    bpy.ops.object.metaball_add(location=(x, 0, 0))
bpy.ops.object.camera_add(), bpy.ops.object.light_add()"""),
                         ['lights and cameras are no part of a mesh, and are left out: "Camera", "Point"'])
        mesh = self.info("a.blend")
        self.assertEqual(sorted(part["name"].split(".")[0] for part in mesh["parts"] if part["triangles"]),
                         ["Mball", "SurfSphere", "Text", "ring"])
        self.assert_near(mesh["bounds"]["max"][:1], [22.2], 0.3)

    def test_what_cannot_be_kept_is_named(self) -> None:
        self.assert_named(self.cook("""
scene.collection.objects.link(bpy.data.objects.new('fur', bpy.data.hair_curves.new('fur')))
cube('flag').modifiers.new('Cloth', 'CLOTH')
cube('fine').modifiers.new('Subdivision', 'SUBSURF').show_viewport = False
cube('follower').constraints.new('COPY_LOCATION').target = leader = cube('leader')
slide(leader, 1, 25).pose_markers.new('step')
cube('placed').constraints.new('COPY_LOCATION').target = bpy.data.objects['fine']
cube('scripted').driver_add('location', 0).driver.expression = 'len(bpy.data.objects)'
material('blink')
for frame in (1, 9):
    principled.inputs['Roughness'].default_value = frame / 10
    principled.inputs['Roughness'].keyframe_insert('default_value', frame=frame)
rig().data.bones[0].bbone_segments = 4
bpy.data.scenes.new('Other').collection.objects.link(bpy.data.objects.new('far', leader.data))
bpy.data.scenes.new('Empty')"""),
                          'no triangles.*: "fur"', '"flag: Cloth"', '"fine: Subdivision"',
                          'them: "follower"(\n|$)', 'markers.*"leaderAction"', '"scripted: location"',
                          '"blink: nodes', '"Armature: Bone"', 'meshes: "Other"(\n|$)')

    def test_a_library_from_which_nothing_is_needed_may_be_missing(self) -> None:
        library = self.folder() / "assets.blend"
        self.save("bpy.data.brushes.new('clay').use_fake_user = True\n"
                  "bpy.data.materials.new('oak').use_fake_user = True", library)
        link = f"box = cube('box')\nwith bpy.data.libraries.load({str(library)!r}, link=True) as (_, to): to."
        self.assertEqual(self.cook(link + "brushes = ['clay']\nscene['_RNA_UI'] = {'brush': to.brushes[0]}"), [])
        self.assert_named(self.cook(link + "materials = ['oak']\nbox.data.materials.append(to.materials[0])", 1),
                          "assets.blend")
        blend = self.project / "a.blend"
        linking = blend.read_bytes()
        blend.write_bytes(as_blender_5_writes_it(linking))
        self.assert_named(self.cook(code=1), "assets.blend")
        blend.write_bytes(without_placeholders(linking))
        self.assertEqual(self.cook(), [])

    def test_a_library_of_blenders_own_is_sought_in_the_installed_one(self) -> None:
        library = self.folder() / "5.0/datafiles/assets/nodes/new.blend"
        library.parent.mkdir(parents=True)
        self.save("cube('post')", library)
        self.assert_named(self.cook(f"with bpy.data.libraries.load({str(library)!r}, link=True) as (_, to): "
                                    "to.objects = ['post']\nscene.collection.objects.link(to.objects[0])", 1),
                          "Blender's own library nodes/new.blend, which this Blender lacks")


@unittest.skipUnless(os.access(OF_DEBIAN_13, os.X_OK), "needs Blender 4: run tools/install_blender.sh")
class ScenesOfBlender4(Scenes):
    blender = OF_DEBIAN_13

    def test_auto_smooth_keeps_shape_keys(self) -> None:
        self.assertEqual(self.cook("""
face = cube('face')
face.shape_key_add()
face.shape_key_add(name='smile').data[0].co.x += 1
tree = bpy.data.node_groups.new('Smooth by Angle', 'GeometryNodeTree')
for side in ('INPUT', 'OUTPUT'):
    tree.interface.new_socket('Mesh', in_out=side, socket_type='NodeSocketGeometry')
chain = [tree.nodes.new(kind) for kind in ('NodeGroupInput', 'GeometryNodeSetShadeSmooth', 'NodeGroupOutput')]
for a, b in zip(chain, chain[1:]):
    tree.links.new(a.outputs[0], b.inputs[0])
face.modifiers.new('m', 'NODES').node_group = tree"""), [])
        model = Gltf(self.exported("a.blend", "glb"))
        (primitive,) = model.json["meshes"][0]["primitives"]
        self.assertEqual(len(primitive["targets"]), 1)
        self.assertGreater(abs(model.read(primitive["attributes"]["NORMAL"])).min(), 0.5)
