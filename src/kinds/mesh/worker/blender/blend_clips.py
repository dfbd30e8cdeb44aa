"""Gets each action into the export as a clip that starts at time zero, and reports the motion that no clip holds."""

from __future__ import annotations

import struct
from typing import Any, Iterator

import bpy  # type: ignore
from blend_report import Omission

UNPLAYED = Omission("warning", "a clip holds only transforms and shape keys, so this animation is left out",
                    "animate it in the game")
ARRANGED = Omission("note", "each action on these NLA tracks is a clip of its own, without its strip's timing, repeats "
                    "or blending", "to get them as they play together, use Object > Animation > Bake Action")
UNKEYED = Omission("warning",
                   "these objects are moved by constraints or drivers and have no action, so no clip moves them",
                   "use Object > Animation > Bake Action, with Visual Keying")
SCRIPTED = Omission("warning", "these drivers need Python, which galley does not let a file run, so they do nothing",
                    "bake the action, or keep the expression to simple arithmetic")
UNASSIGNED = Omission("note", "these actions are on no object, so they give no clip",
                      "stash each in the NLA of the object that it moves")
MARKERS = Omission("note", "the pose markers of these actions are left out", "keep events in the game's own data")

# The exporter samples the result of these, whether they move something directly or through a constraint or a driver.
SAMPLED = ("location", "rotation_", "scale", "delta_", "pose.bones[", "constraints[", "key_blocks[", '["')


def curves_of(action: Any) -> list[Any]:
    """From 4.4 an action keeps its curves in layers."""
    if getattr(action, "layers", None):
        return [curve for layer in action.layers for strip in layer.strips for bag in strip.channelbags
                for curve in bag.fcurves]
    return list(getattr(action, "fcurves", ()))


def actions_of(owner: Any) -> list[Any]:
    data = getattr(owner, "animation_data", None)
    if not data:
        return []
    strips = [strip for track in data.nla_tracks for strip in track.strips if not strip.mute]
    return [each.action for each in (data, *strips) if each.action]


def drivers_of(owner: Any) -> list[Any]:
    data = getattr(owner, "animation_data", None)
    return [curve for curve in data.drivers if not curve.mute] if data else []


def shape_keys_of(item: Any) -> Any:
    return getattr(item.data, "shape_keys", None)


def changes(curve: Any) -> bool:
    return not curve.mute and (len({key.co[1] for key in curve.keyframe_points}) > 1 or len(curve.modifiers) > 0)


def separate_strips(owner: Any, name: str) -> None:
    """The exporter passes over a track that has several strips, so each gets a muted track of its own."""
    tracks = owner.animation_data.nla_tracks
    for track in list(tracks):
        strips = [strip for strip in track.strips if strip.action and not strip.mute]
        if len(strips) > 1 or (not track.mute and any(
                strip.repeat != 1 or abs(strip.scale - 1) > 1e-4 or strip.use_reverse or strip.blend_type != "REPLACE"
                for strip in strips)):
            ARRANGED.add(name, track.name)
        for strip in strips if len(strips) > 1 else ():
            own = tracks.new()
            own.name, own.mute = "[Action Stash]", True
            own.strips.new(strip.name, 1, strip.action)


def state_of(item: Any) -> Iterator[float]:
    for matrix in (item.matrix_local, *(bone.matrix for bone in (item.pose.bones if item.pose else ()))):
        yield from (number for row in matrix for number in row)
    # The exporter samples the shape keys that the bones of a mesh's own armature drive.
    if shape_keys_of(item) and not item.find_armature() and not actions_of(shape_keys_of(item)):
        yield from (key.value for key in shape_keys_of(item).key_blocks)


def report_unkeyed_motion(items: list[Any]) -> None:
    """Most constraints only place a thing once, so this plays the scene to see which of them move it."""
    def may_move(item: Any) -> bool:
        bones = item.pose.bones if item.pose else ()
        return bool(item.constraints or drivers_of(item) or drivers_of(shape_keys_of(item)) or
                    any(bone.constraints for bone in bones))

    items = [item for item in items if item.type not in ("CAMERA", "LIGHT") and item.parent_type != "BONE" and
             may_move(item) and not actions_of(item)]
    if not items:
        return
    scene = bpy.context.scene
    current = scene.frame_current
    states = {item: list(state_of(item)) for item in items}
    for share in (0, 0.03, 0.11, 0.37, 1):
        scene.frame_set(round(scene.frame_start + share * (scene.frame_end - scene.frame_start)))
        for item in items:
            if any(abs(a - b) > 1e-4 for a, b in zip(states[item], state_of(item))):
                UNKEYED.add(item.name)
    scene.frame_set(current)


def prepare_clips(items: list[Any], materials: list[Any]) -> None:
    items = [item for item in items if item.type not in ("CAMERA", "LIGHT", "SPEAKER")]
    moving = [(owner, item.name) for item in items for owner in (item, shape_keys_of(item))]
    still = [(item.data, item.name) for item in items]
    still += [(owner, material.name) for material in materials for owner in (material, material.node_tree)]
    for owner, name in (*moving, *still):
        for curve in drivers_of(owner):
            if curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression:
                SCRIPTED.add(name, curve.data_path)
        for action in actions_of(owner):
            for curve in filter(changes, curves_of(action)):
                if not curve.data_path.startswith(SAMPLED):
                    UNPLAYED.add(name, curve.data_path)
            if action.pose_markers:
                MARKERS.add(action.name)
    report_unkeyed_motion(items)
    for owner, name in moving:
        if actions_of(owner):
            separate_strips(owner, name)


def start_at_zero(gltf: dict[str, Any], buffer: bytearray) -> None:
    """Blender counts time from frame 0, so a clip that starts at frame 1 would hold still for a frame on each loop."""
    def times_of(index: int) -> tuple[float, ...]:
        accessor = gltf["accessors"][index]
        start = gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return struct.unpack_from(f"<{accessor['count']}f", buffer, start)

    rate = bpy.context.scene.render.fps
    for clip in gltf.get("animations", ()):
        inputs = {sampler["input"]: times_of(sampler["input"]) for sampler in clip["samplers"]}
        start = min((times[0] for times in inputs.values()), default=0)
        if start == 0:
            continue
        # Clips may share an accessor, so the new times are added and the old ones stay.
        moved = {}
        for index, times in inputs.items():
            shifted = [round((time - start) * rate, 3) / rate for time in times]
            buffer += bytes(-len(buffer) % 4)
            gltf["bufferViews"].append({"buffer": 0, "byteOffset": len(buffer), "byteLength": 4 * len(times)})
            buffer += struct.pack(f"<{len(times)}f", *shifted)
            moved[index] = len(gltf["accessors"])
            gltf["accessors"].append({**gltf["accessors"][index], "bufferView": len(gltf["bufferViews"]) - 1,
                                      "byteOffset": 0, "min": shifted[:1], "max": shifted[-1:]})
        for sampler in clip["samplers"]:
            sampler["input"] = moved[sampler["input"]]
        gltf["buffers"][0]["byteLength"] = len(buffer)


def finish_clips(gltf: dict[str, Any], buffer: bytearray) -> None:
    """Changes the exported JSON and buffer."""
    names = [clip.get("name", "") for clip in gltf.get("animations", ())]
    for action in bpy.data.actions:
        if (action.use_fake_user and action.users == 1 and any(map(changes, curves_of(action))) and
                not any(name == action.name or name.startswith(action.name + "_") for name in names)):
            UNASSIGNED.add(action.name)
    if names:
        start_at_zero(gltf, buffer)
