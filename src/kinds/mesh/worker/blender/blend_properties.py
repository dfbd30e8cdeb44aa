"""Leaves only the artist's own custom properties, which the exporter then writes as glTF extras."""

from __future__ import annotations

import math
from typing import Any

import bpy  # type: ignore
from blend_report import Omission

NOT_PLAIN = Omission("note", "these custom properties are left out, because they are groups, which is how add-ons keep "
                     "their settings, or are not finite", "give the game its values as plain custom properties")

# Blender and the add-ons that come with it, or that are widely used, start the names of their properties so.
TOOLS_PREFIXES = ("_RNA_UI", "cycles", "glTF2", "gltf2_", "rigify_", "rig_id", "ant_landscape", "archipack",
                  "blenderkit", "MACHIN3", "M3_", "mmd_", "vrm_addon", "arp_", "octane", "luxcore", "vray",
                  "BoolTool")


def is_of_a_tool(owner: Any, name: str) -> bool:
    definition = owner.bl_rna.properties.get(name)
    return bool(definition and definition.is_runtime) or name.startswith(TOOLS_PREFIXES)


def is_plain(value: Any) -> bool:
    if hasattr(value, "to_list") or isinstance(value, list):
        return all(map(is_plain, value))
    return isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value))


def tidy(owner: Any) -> None:
    for name in list(owner.keys()):
        value = owner[name]
        if is_of_a_tool(owner, name) or value is None:
            del owner[name]
        elif isinstance(value, bpy.types.ID):
            owner[name] = value.name
        elif not is_plain(value):
            if not hasattr(value, "__len__") or len(value) > 0:
                NOT_PLAIN.add(name)
            del owner[name]


def keep_artists_properties(items: list[Any], materials: list[Any]) -> None:
    for owner in (*items, *materials, *{item.data for item in items if item.data}):
        tidy(owner)
    for bone in (bone for item in items if item.pose for bone in item.pose.bones):
        tidy(bone)
        tidy(bone.bone)
        # The exporter reads only the armature's bone, and in Pose Mode the artist edits the object's.
        for name in bone.keys():
            bone.bone[name] = bone[name]
    # The groups of a scene or an action are nearly always the settings of add-ons, and so they get no note.
    for owner in (*bpy.data.scenes, *bpy.data.actions):
        for name in list(owner.keys()):
            if not is_plain(owner[name]) or is_of_a_tool(owner, name):
                del owner[name]
