"""Reports the objects, modifiers and scenes that the exporter would pass over without a word."""

from __future__ import annotations

from typing import Any

import bpy  # type: ignore
from blend_report import OPTIONS, Omission

NO_MESH = Omission("warning", "hair, point clouds, volumes and Grease Pencil give no triangles, so these are left out",
                   "convert them to meshes, or hide them")
FROZEN = Omission("warning", "these simulations and moving modifiers are cooked as they stand at the current frame",
                  "bake them to keys or shape keys, or simulate them in the game")
RIGID_BODY = Omission("note", "the rigid body settings of these objects are left out",
                      "use Object > Rigid Body > Bake to Keyframes, or give the game custom properties")
RENDER_ONLY = Omission("note", "these modifiers are not applied, because they are off in the viewport",
                       "turn on their display in the viewport")
OTHER_SKINNING = Omission("note", "a game blends whole bones by their weights, so these will deform otherwise",
                          "turn off Preserve Volume and Bone Envelopes, and replace Bendy Bones with chains of bones")
OTHER_SCENES = Omission("note", "only the active scene is cooked, and these scenes have other meshes",
                        "save each scene that the game needs as a file of its own")
HIDDEN = Omission("note", "hidden nodes are left out, since include_hidden is off",
                  "to cook them, show them and save again, or set include_hidden = true")
HIDDEN_INSTANCERS = Omission("note", "these objects show only their instances in a render, so their own meshes are "
                             "left out", "to cook them, turn on Show Instancer or Show Emitter for rendering")
REPEATED_LIGHTS = Omission("warning", "these lights are repeated by vertices, faces, particles or geometry nodes, and "
                           "their copies are left out", "use Object > Apply > Make Instances Real")

GEOMETRY = ("MESH", "CURVE", "SURFACE", "FONT", "META")
WITHOUT_GEOMETRY = ("EMPTY", "ARMATURE", "LATTICE", "CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER")
MOVING_MODIFIERS = ("CLOTH", "SOFT_BODY", "FLUID", "DYNAMIC_PAINT", "WAVE", "BUILD", "EXPLODE", "MESH_CACHE",
                    "MESH_SEQUENCE_CACHE")


def report_modifier(item: Any, modifier: Any) -> None:
    if not modifier.show_viewport:
        if modifier.show_render and "apply_modifiers" in OPTIONS:
            RENDER_ONLY.add(item.name, modifier.name)
    elif modifier.type in MOVING_MODIFIERS:
        FROZEN.add(item.name, modifier.name)
    elif modifier.type == "PARTICLE_SYSTEM":
        settings = modifier.particle_system.settings
        if settings.render_type not in ("NONE", "OBJECT", "COLLECTION"):
            NO_MESH.add(item.name, modifier.name)
        elif settings.type == "EMITTER" and settings.physics_type != "NO" and settings.render_type != "NONE":
            FROZEN.add(item.name, modifier.name)
    elif modifier.type == "ARMATURE" and modifier.object:
        if modifier.use_deform_preserve_volume or modifier.use_bone_envelopes:
            OTHER_SKINNING.add(item.name, modifier.name)
        for bone in getattr(modifier.object.data, "bones", ()):
            if bone.use_deform and bone.bbone_segments > 1 and bone.name in item.vertex_groups:
                OTHER_SKINNING.add(modifier.object.name, bone.name)


def report_omissions(shown: list[Any], found: dict[Any, bool]) -> None:
    """`shown` has the objects that are exported, and `found` has the hidden ones of this scene too."""
    for item in shown:
        if item.type not in (*GEOMETRY, *WITHOUT_GEOMETRY):
            NO_MESH.add(item.name)
        if item.rigid_body:
            RIGID_BODY.add(item.name)
        for modifier in item.modifiers:
            report_modifier(item, modifier)
    for item, shows in found.items():
        if not shows and (item.type in GEOMETRY or item.instance_type == "COLLECTION"
                          or (item.type in ("LIGHT", "CAMERA") and "scene" in OPTIONS)):
            HIDDEN.add(item.name)
    for scene in bpy.data.scenes:
        if scene != bpy.context.scene and not scene.library and any(
                item.type in GEOMETRY and item not in found for item in scene.objects):
            OTHER_SCENES.add(scene.name)
