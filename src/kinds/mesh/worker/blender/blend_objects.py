"""Adds to the exported glTF what a level needs to know of each object, and mends the transforms that it got wrong.

The additions are in the extension GALLEY_object of each node, which gltf/objects.cpp reads.
"""

from __future__ import annotations

import math
import re
from typing import Any

import bpy  # type: ignore
from blend_report import OPTIONS, Omission

LIGHTS = Omission("note", "lights and cameras are no part of a mesh, and are left out",
                  "`galley place LEVEL --scene MODEL` makes actors of them")
LIGHT_NODES = Omission("note", "these lights have nodes, and are placed with their plain colour and power",
                       "set the colour and the power on the light itself")

MARK = "galley_object"  # A custom property, by which a node leads back to its object.

# import/node_names.cpp decides what a name means. This only has to match every name that may mean something.
HELPER_NAME = re.compile(r"^u(cx|bx|sp|cp)_|colonly|lod_?\d+(\.\d+)?$", re.IGNORECASE)

Y_UP = ((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1))


def is_helper(item: Any) -> bool:
    """Artists hide collision shapes and coarse levels of detail, which the game still needs."""
    return bool(HELPER_NAME.search(item.name))


def instanced_by(item: Any) -> Any:
    return item.instance_collection if item.instance_type == "COLLECTION" else None


def light_of(light: Any) -> dict[str, Any]:
    """Gives the light that Cycles would: a lamp spreads its power over a sphere, and an area light over one side."""
    facts = {"type": light.type.lower(), "color": list(light.color), "intensity": light.energy}
    if light.type == "SUN":
        return {**facts, "radius": math.degrees(light.angle) / 2}
    facts["range"] = light.cutoff_distance if light.use_custom_distance else 0
    if light.type == "AREA":
        sides = [light.size, light.size_y if light.shape in ("RECTANGLE", "ELLIPSE") else light.size]
        return {**facts, "intensity": light.energy / math.pi, "size": sides}
    facts.update(intensity=light.energy / (4 * math.pi), radius=light.shadow_soft_size)
    if light.type == "SPOT":
        outer = math.degrees(light.spot_size) / 2
        facts.update(inner_angle=outer * (1 - light.spot_blend), outer_angle=outer)
    return facts


def untangle_parents(items: list[Any]) -> None:
    """The exporter follows parents, and so loses or repeats an object whose parent is across the edge of an instanced
    collection. Before 4.0 it also loses the children of an instance. Such an object is set free where it stands."""
    inside = {item: frozenset[str]() for item in items}
    for collection in set(map(instanced_by, items)) - {None}:
        for item in collection.all_objects:
            inside[item] = inside.get(item, frozenset()) | {collection.name_full}
    for item in items:
        parent = item.parent
        if parent and item.parent_type == "OBJECT" and parent.type != "ARMATURE" and not (
                item.animation_data or parent.animation_data):
            if inside[item] != inside.get(parent, frozenset()) or (instanced_by(parent) and bpy.app.version < (4, 0)):
                world = item.matrix_world.copy()
                item.parent = None
                item.matrix_world = world


class Objects:
    """What is true of each object before the export, which changes frames and renames meshes."""

    def __init__(self, items: list[Any], hidden_helpers: set[Any]) -> None:
        self.items = {item: index for index, item in enumerate(items)}
        self.facts = [self.facts_of(item, item in hidden_helpers) for item in items]
        self.worlds = [item.matrix_world.copy() for item in items]

    @staticmethod
    def facts_of(item: Any, is_hidden: bool) -> dict[str, Any]:
        facts: dict[str, Any] = {"is_hidden": is_hidden, "casts_no_shadow": not item.visible_shadow}
        if item.type in ("LIGHT", "CAMERA") and "scene" not in OPTIONS:
            LIGHTS.add(item.name)
        elif item.type == "LIGHT":
            facts["light"] = light_of(item.data)
            if item.data.use_nodes and item.data.node_tree and len(item.data.node_tree.nodes) > 2:
                LIGHT_NODES.add(item.name)
        elif instanced_by(item):
            facts["collection"] = item.instance_collection.name_full
        elif item.data:
            facts["mesh"] = item.data.name_full
            facts["alters_mesh"] = (any(each.show_viewport for each in item.modifiers)
                                    or any(slot.link == "OBJECT" for slot in item.material_slots))
        return facts

    def mark(self) -> None:
        for item, index in self.items.items():
            item[MARK] = index

    def finish(self, gltf: dict[str, Any]) -> None:
        nodes = gltf.get("nodes", [])
        items = list(self.items)
        marks = [node.get("extras", {}).pop(MARK, None) for node in nodes]
        moved = {channel["target"].get("node") for clip in gltf.get("animations", ()) for channel in clip["channels"]}
        parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", ())}
        for index, (node, mark) in enumerate(zip(nodes, marks)):
            if mark is None:
                continue
            item, parent = items[mark], parents.get(index)
            above = None if parent is None or marks[parent] is None else items[marks[parent]]
            is_instanced = bool(above and instanced_by(above) and item.parent != above)
            extensions = node.setdefault("extensions", {})
            extensions.pop("KHR_lights_punctual", None)
            extensions["GALLEY_object"] = {**self.facts[mark], "is_instanced": is_instanced}
            is_plain = parent is None or (above and (is_instanced or item.parent == above)
                                          and "skin" not in nodes[parent])
            if is_plain and index not in moved and "skin" not in node:
                self.mend_transform(node, item, above, is_instanced)
        gltf.get("extensions", {}).pop("KHR_lights_punctual", None)

    def mend_transform(self, node: dict[str, Any], item: Any, above: Any, is_instanced: bool) -> None:
        """The exporter drops shear, and some versions drop the offset of a collection."""
        import numpy  # type: ignore

        def frame(each: Any) -> Any:
            # A light or a camera keeps its own axes, since both Blender and glTF point those along -Z.
            world = numpy.array(Y_UP) @ numpy.array(self.worlds[self.items[each]], dtype=float)
            return world if each.type in ("LIGHT", "CAMERA") else world @ numpy.array(Y_UP).T

        wanted = frame(item)
        if is_instanced:
            wanted[:3, 3] -= numpy.array(Y_UP)[:3, :3] @ numpy.array(above.instance_collection.instance_offset)
        elif above:
            if not abs(numpy.linalg.det(frame(above))) > 1e-30:
                return
            wanted = numpy.linalg.inv(frame(above)) @ wanted
        if not numpy.isfinite(wanted).all() or numpy.allclose(wanted, matrix_of(node), rtol=1e-5, atol=1e-5):
            return
        for key in ("translation", "rotation", "scale"):
            node.pop(key, None)
        node["matrix"] = wanted.T.flatten().tolist()


def matrix_of(node: dict[str, Any]) -> Any:
    from mathutils import Matrix, Quaternion  # type: ignore

    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    return Matrix.LocRotScale(node.get("translation"), Quaternion((w, x, y, z)), node.get("scale"))
