"""Builds a town in each Blender at hand, places it, cooks it, and compares the level with what Blender evaluates."""

import json
import math
import os
import subprocess
import unittest

import numpy as np
from project import Project, ProjectTest
from scenes import exported, matrix_of
from test_blender_scenes import INSTALLED, OF_DEBIAN_13

Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
TOWN = """
import bpy, json, random
bpy.ops.wm.read_factory_settings(use_empty=True)
scene, chance = bpy.context.scene, random.Random(1)

def add(name, data=None, into=None, parent=None, **fields):
    item = bpy.data.objects.new(name, data)
    (into or scene.collection).objects.link(item)
    item.parent = parent
    for key, value in fields.items():
        setattr(item, key, value)
    return item

def prop(name, make, **options):
    make(**options)
    mesh = bpy.context.object.data
    bpy.data.objects.remove(bpy.context.object)
    mesh.name = name
    return mesh

def anywhere():
    return {'location': [chance.uniform(-200, 200) for _ in 'xyz'], 'scale': [chance.uniform(0.5, 2)] * 3,
            'rotation_euler': [chance.uniform(-3, 3) for _ in 'xyz']}

shapes = bpy.ops.mesh
props = [prop('Crate', shapes.primitive_cube_add), prop('Bush', shapes.primitive_uv_sphere_add),
         prop('Statue', shapes.primitive_monkey_add), prop('Barrel', shapes.primitive_cylinder_add),
         prop('Tent', shapes.primitive_cone_add), prop('Tyre', shapes.primitive_torus_add)]
for index in range(400):
    add(f'Prop {index}', props[index % 6], **anywhere())['index'] = index
add('Mirrored', props[2], location=(1, 2, 3), scale=(-1, 2, 3))
add('On a cart', props[0], parent=add('Cart', **anywhere()), location=(0, 0, 1))
add('Spawn', location=(4, 5, 6))['team'] = 'red'
add('Guide', props[0]).hide_set(True)
add('UCX_Prop 0_00', props[0].copy(), parent=bpy.data.objects['Prop 0']).hide_set(True)

house, street = bpy.data.collections.new('House'), bpy.data.collections.new('Street')
house.instance_offset = (10, 0, 0)
add('Chimney', props[3], house, add('Walls', props[0], house, location=(11, 0, 1)), location=(0, 1, 2))
for index in range(2):
    add(f'House {index}', None, street, instance_type='COLLECTION', instance_collection=house, **anywhere())
    row = add(f'Street {index}', instance_type='COLLECTION', instance_collection=street, **anywhere())
add('Sign', props[4], parent=row, location=(1, 1, 1))

for kind in ('SUN', 'POINT', 'SPOT', 'AREA'):
    light = bpy.data.lights.new(kind, kind)
    light.energy, light.color = 40, (1, 0.5, 0.25)
    add(kind, light, **anywhere())
add('Eye', bpy.data.cameras.new('Eye'), **anywhere())

facts = [[each.object.name, each.object.type, [list(row) for row in each.matrix_world]]
         for each in bpy.context.evaluated_depsgraph_get().object_instances
         if each.object.name != 'Guide' and not each.object.name.startswith('UCX')]
json.dump(facts, open(FOLDER + '/../facts.json', 'w'))
bpy.ops.wm.save_as_mainfile(filepath=FOLDER + '/town.blend')
"""
EXPORTS = """
for item in [each for each in bpy.data.objects if each.instance_collection or each.name in ('Guide', 'Sign')]:
    bpy.data.objects.remove(item)
bpy.ops.export_scene.fbx(filepath=FOLDER + '/exported.fbx', use_custom_props=True)
bpy.ops.export_scene.gltf(filepath=FOLDER + '/exported.glb', export_extras=True, export_lights=True,
                          export_cameras=True)
"""
VARIANTS = """
for item in list(bpy.data.objects):
    bpy.data.objects.remove(item)
add('A row', props[0]).modifiers.new('row', 'ARRAY')
add('Plain', props[0], location=(9, 0, 0))
add('Tuft', props[4], parent=add('Lawn', props[0], location=(0, -20, 0), instance_type='VERTS',
                                 show_instancer_for_render=False))
add('Glow', bpy.data.lights.new('Glow', 'POINT'), parent=bpy.data.objects['Lawn'])
tent = bpy.data.collections.new('Camp')
add('Tent', props[4], tent)
add('Pitch', parent=bpy.data.objects['Lawn'], instance_type='COLLECTION', instance_collection=tent)
bpy.ops.wm.save_as_mainfile(filepath=FOLDER + '/town.blend')
"""


class Town:
    blender = None

    def build(self, script):
        self.project = Project(self.folder() / "project")
        self.project.root.mkdir()
        subprocess.run([self.blender, "-b", "--factory-startup", "-noaudio", "--python-exit-code", "1", "--python-expr",
                        f"FOLDER = {str(self.project.root)!r}\n{TOWN}{script}"],
                       env={"PATH": os.defpath}, capture_output=True, check=True)
        self.facts = json.loads((self.project.root.parent / "facts.json").read_text())
        self.env = {"GALLEY_BLENDER": self.blender}

    def opened(self, level, outer=np.eye(4)):
        """Yields each actor with its world transform, and those of its prefab."""
        for actor in exported(self.project, level)["actors"]:
            yield actor, outer @ matrix_of(actor)
            if actor["prefab"]:
                yield from self.opened(actor["prefab"], outer @ matrix_of(actor))

    def check(self, level, facts):
        actors = list(self.opened(level))
        for name, kind, rows in facts:
            # A light or a camera points along its own -Z in both.
            wanted = Y_UP @ np.array(rows) @ (np.eye(4) if kind in ("LIGHT", "CAMERA") else Y_UP.T)
            errors = [abs(world - wanted).max() for actor, world in actors if actor["name"] == name]
            self.assertLess(min(errors, default=math.inf), 2e-3, f"{name} in {level}")
        named = {actor["name"]: actor for actor, _ in actors}
        self.assertEqual((named["Prop 7"]["properties"], named["Spawn"]["properties"]), ({"index": 7}, {"team": "red"}))
        lights = exported(self.project, level)["lights"]
        for name, intensity in (("SUN", 40), ("POINT", 10 / math.pi), ("SPOT", 10 / math.pi)):
            self.assertAlmostEqual(lights[named[name]["light"]]["intensity"], intensity, 2, f"{name} in {level}")
        # Blender's camera has a lens of 50 mm, on film 36 mm wide, for a picture of 16 by 9.
        self.assertAlmostEqual(named["Eye"]["camera"]["fov"], 2 * math.degrees(math.atan(18 / 50 * 9 / 16)), 1)
        np.testing.assert_allclose([named["Eye"]["camera"][end] for end in ("near", "far")], [0.1, 1000], rtol=1e-4)
        crate = self.project.json("info", named["Prop 6"]["mesh"])
        self.assertEqual(crate["bounds"], {"min": [-1] * 3, "max": [1] * 3})
        return actors

    def test_every_actor_stands_where_blender_has_it(self):
        self.build(EXPORTS)
        for model in ("town.blend", "exported.fbx", "exported.glb"):
            self.project.run("place", f"{model}.level", "--scene", model, env=self.env)
        self.assertEqual(self.project.cook(env=self.env)["diagnostics"], [])
        self.assertEqual(len(self.check("town.blend.level", self.facts)), len(self.facts))
        assets = self.project.assets()
        own = {name.split("#")[1]: asset for name, asset in assets.items() if name.startswith("town.blend#")}
        self.assertEqual(sorted(name for name in own if name.startswith(("mesh", "collision"))),
                         ["collision/Crate", "mesh/Barrel", "mesh/Bush", "mesh/Crate", "mesh/Statue", "mesh/Tent",
                          "mesh/Tyre"])
        self.assertLess(sum(asset["size"] for asset in own.values()) + assets["town.blend.level"]["size"], 300_000)
        self.assertEqual(sorted(path.name for path in (self.project / "town_prefabs").glob("*.prefab")),
                         ["House.prefab", "Street.prefab"])
        before = self.project.digests()
        self.project.run("place", "town.blend.level", env=self.env)
        self.assertEqual(self.project.digests(), before)

        plain = [each for each in self.facts
                 if each[0].split()[0] not in ("House", "Street", "Walls", "Chimney", "Sign")]
        self.check("exported.fbx.level", plain)
        self.check("exported.glb.level", [each for each in plain if each[0] != "AREA"])

    def test_instances_at_vertices_stand_there_once_and_a_modifier_leaves_the_shared_mesh_alone(self):
        self.build(VARIANTS)
        self.project.run("place", "a.level", "--scene", "town.blend", env=self.env)
        # An export that is saved beside the scene later does not take its place.
        self.project.write("town.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.project.cook(env=self.env)
        drawn = sorted(np.round(world[:3, 3], 3).tolist() for actor, world in self.opened("a.level") if actor["mesh"])
        corners = [[x, y, 20 + z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
        self.assertEqual(drawn, sorted([[0, 0, 0], [9, 0, 0], *corners, *corners]))
        said = self.project.run("info", "town.blend")
        self.assertRegex(said.stdout + said.stderr, 'warning: .*their copies are left out: "Glow"')
        self.assertRegex(said.stdout + said.stderr, 'note: .*their own meshes are left out: "Lawn"')
        self.assertEqual([self.project.json("info", f"town.blend#mesh/{name}")["lods"][0]["triangles"]
                          for name in ("Crate", "Crate (A row)")], [12, 24])


@unittest.skipUnless(INSTALLED, "needs Blender")
class InInstalledBlender(Town, ProjectTest):
    blender = INSTALLED


@unittest.skipUnless(os.path.exists(OF_DEBIAN_13), "needs the Blender that tools/install_blender.sh sets up")
class InBlenderOfDebian13(Town, ProjectTest):
    blender = OF_DEBIAN_13
