"""Rewrites each material as one Principled BSDF, which is the only shader that the exporter reads in full."""

from __future__ import annotations

from typing import Any

import bpy  # type: ignore
from blend_inputs import APPROXIMATED, average, label_of, simplify
from blend_node_graph import (feed, flatten, inputs_of, is_exporters_group, named_input, set_constant, source_of,
                              unlink, upstream)
from blend_report import Omission

LEFT_OUT = Omission("warning", "glTF has no place for these parts of a material, so they are left out",
                    "bake bumps and displacement to a normal map, and do the rest in the game's shader")
NO_SURFACE = Omission("warning", "these materials have no surface shader, so they get their viewport colour",
                      "connect a Principled BSDF to the Material Output")

# What a Principled BSDF needs, besides a shader's colour, roughness and normal, in order to look like that shader.
LIKE_PRINCIPLED = {
    "BSDF_DIFFUSE": {"Roughness": 1}, "EMISSION": {"Base Color": 0, "Roughness": 1},
    "BSDF_GLOSSY": {"Metallic": 1}, "BSDF_ANISOTROPIC": {"Metallic": 1}, "BSDF_METALLIC": {"Metallic": 1},
    "BSDF_GLASS": {"Transmission": 1}, "BSDF_REFRACTION": {"Transmission": 1},
    "BSDF_TRANSPARENT": {"Alpha": 0}, "HOLDOUT": {"Alpha": 0}}
NAMES_FROM_4 = {"Transmission": "Transmission Weight", "Emission": "Emission Color"}
UNEXPORTED_INPUTS = ("Subsurface", "Subsurface Weight", "Thin Film Thickness", "Sheen",
                     *(("Anisotropic",) if bpy.app.version < (4, 1) else ()))


def input_of(principled: Any, name: str) -> Any:
    return named_input(principled, NAMES_FROM_4.get(name, name), name)


def type_of_source(socket: Any) -> str:
    return source_of(socket).node.type if source_of(socket) else ""


def take_emission(principled: Any, emission: Any, share: float = 1) -> None:
    feed(input_of(principled, "Emission"), emission.inputs[0])
    strength = input_of(principled, "Emission Strength")
    if strength:
        feed(strength, emission.inputs[1])
        strength.default_value *= share


def convert_shader(material: Any, shader: Any) -> Any:
    principled = material.node_tree.nodes.new("ShaderNodeBsdfPrincipled")
    principled.name = shader.name
    for name, *others in (("Base Color", "Color"), ("Roughness",), ("IOR",), ("Normal",)):
        if named_input(shader, name, *others):
            feed(input_of(principled, name), named_input(shader, name, *others))
    for name, value in LIKE_PRINCIPLED.get(shader.type, {}).items():
        set_constant(input_of(principled, name), value)
    if shader.type == "EMISSION":
        take_emission(principled, shader)
    if shader.type not in LIKE_PRINCIPLED:
        APPROXIMATED.add(material.name, label_of(shader))
    return principled


def convert_pair(material: Any, node: Any, depth: int) -> Any:
    """Converts a Mix Shader or an Add Shader. Only transparency and emission combine with another shader."""
    *factor, first, second = inputs_of(node)
    shares, is_constant = average(factor[0]) if factor else ([0.5], True)
    share = shares[0]
    if not (source_of(first) and source_of(second)):
        return principled_for(material, first if source_of(first) else second, depth)
    if factor and is_constant and not 0 < share < 1:
        return principled_for(material, first if share <= 0 else second, depth)
    if factor and type_of_source(factor[0]) == "LIGHT_PATH":
        return principled_for(material, second if source_of(factor[0]).name == "Is Camera Ray" else first, depth)

    for own, other in ((first, second), (second, first)):
        if factor and type_of_source(own) == "BSDF_TRANSPARENT":
            principled = principled_for(material, other, depth)
            opacity = factor[0]
            if own == second:
                inverse = material.node_tree.nodes.new("ShaderNodeInvert")
                inverse.label = label_of(node)
                feed(inverse.inputs[1], factor[0])
                material.node_tree.links.new(inverse.outputs[0], opacity)
            feed(input_of(principled, "Alpha"), opacity)
            return principled
    for own, other in ((second, first), (first, second)):
        if type_of_source(own) == "EMISSION":
            principled = principled_for(material, other, depth)
            take_emission(principled, source_of(own).node, 1 if not factor else share if own == second else 1 - share)
            if factor:
                APPROXIMATED.add(material.name, label_of(node))
            return principled
    APPROXIMATED.add(material.name, label_of(node))
    # On a tie, a Principled BSDF most likely has the material's pictures.
    first_weight, second_weight = ((round(weight, 2), any(each.type == "BSDF_PRINCIPLED" for each in upstream(side)))
                                   for weight, side in ((1 - share, first), (share, second)))
    return principled_for(material, second if second_weight > first_weight else first, depth)


def principled_for(material: Any, socket: Any, depth: int = 0) -> Any:
    """Returns a Principled BSDF, which may be new, that looks as much like a shader input as one can."""
    source = source_of(socket)
    if source and source.node.type == "BSDF_PRINCIPLED":
        return source.node
    if source and source.node.type in ("MIX_SHADER", "ADD_SHADER") and depth < 50:
        return convert_pair(material, source.node, depth + 1)
    if source and source.type == "SHADER":
        return convert_shader(material, source.node)
    principled = material.node_tree.nodes.new("ShaderNodeBsdfPrincipled")
    if source:
        feed(input_of(principled, "Base Color"), socket)
        APPROXIMATED.add(material.name, label_of(socket.node))
    else:
        set_constant(input_of(principled, "Base Color"), material.diffuse_color)
        NO_SURFACE.add(material.name)
    return principled


def unlit_inputs(socket: Any) -> list[Any]:
    """Returns the colour and alpha inputs if the exporter takes this surface as unlit, and otherwise nothing."""
    if not source_of(socket):
        return []
    node = source_of(socket).node
    if source_of(socket).type == "RGBA":
        return [socket]
    if node.type == "BACKGROUND":
        return [node.inputs[0]]
    if node.type != "MIX_SHADER":
        return []
    factor, first, second = node.inputs
    if type_of_source(factor) == "LIGHT_PATH" and source_of(factor).name == "Is Camera Ray":
        return [source_of(second).node.inputs[0]] if type_of_source(second) == "EMISSION" else unlit_inputs(second)
    inner = unlit_inputs(second) if type_of_source(first) == "BSDF_TRANSPARENT" else []
    return [factor, *inner] if inner else []


def simplify_normal(material: Any, socket: Any) -> None:
    """The exporter would take any picture before this input for a normal map, even the heights of a Bump node."""
    for node in list(upstream(socket)):
        if source_of(socket) and source_of(socket).node == node and node.type == "BUMP":
            LEFT_OUT.add(material.name, label_of(node))
            feed(socket, node.inputs["Normal"])
    if not source_of(socket):
        return
    node = source_of(socket).node
    if node.type == "NORMAL_MAP" and node.space == "TANGENT":
        simplify(material, node.inputs["Color"])
        simplify(material, node.inputs["Strength"], takes_picture=False)
        return
    if node.type != "NEW_GEOMETRY":
        LEFT_OUT.add(material.name, label_of(node))
    unlink(socket)


def simplify_principled(material: Any, principled: Any) -> None:
    for socket in inputs_of(principled):
        if socket.name in UNEXPORTED_INPUTS:
            if source_of(socket) or socket.default_value > 0:
                LEFT_OUT.add(material.name, socket.name)
        elif socket.name.endswith("Normal"):
            simplify_normal(material, socket)
        elif socket.type in ("RGBA", "VALUE") and not socket.name.startswith(("Subsurface", "Anisotropic")):
            simplify(material, socket, takes_picture=socket.name not in ("Emission Strength", "IOR"),
                     takes_vertex_colors=socket.name in ("Base Color", "Alpha"))
    # Before 4.2 the exporter goes by Eevee's blend mode, which means nothing to Cycles.
    alpha = input_of(principled, "Alpha")
    if (bpy.app.version < (4, 2) and bpy.context.scene.render.engine == "CYCLES" and
            material.blend_method == "OPAQUE" and (source_of(alpha) or alpha.default_value < 1)):
        material.blend_method = "BLEND"


def take_out_sheen(surface: Any) -> Any:
    """Before 4.0 the exporter reads sheen from an added Velvet shader. Unlinks that shader, and returns it."""
    for node in list(upstream(surface)) if bpy.app.version < (4, 0) else ():
        for socket in node.inputs if node.type == "ADD_SHADER" else ():
            if type_of_source(socket) == "BSDF_VELVET":
                velvet = source_of(socket).node
                unlink(socket)
                return velvet
    return None


def rewrite(material: Any) -> None:
    tree = material.node_tree
    if not tree or not getattr(material, "use_nodes", True):
        return
    output = next((node for node in tree.nodes if node.type == "OUTPUT_MATERIAL" and node.is_active_output), None)
    output = output or tree.nodes.new("ShaderNodeOutputMaterial")
    surface = output.inputs["Surface"]
    flatten(surface)
    if any(map(is_exporters_group, upstream(surface))):
        return
    for name in ("Volume", "Displacement"):
        if type_of_source(output.inputs[name]) not in ("", "VOLUME_ABSORPTION"):
            LEFT_OUT.add(material.name, name)
    unlit = unlit_inputs(surface)
    for socket in unlit:
        simplify(material, socket, takes_vertex_colors=True)
    if unlit:
        return
    sheen = take_out_sheen(surface)
    principled = principled_for(material, surface)
    tree.links.new(principled.outputs[0], surface)
    simplify_principled(material, principled)
    if sheen:
        both = tree.nodes.new("ShaderNodeAddShader")
        for source, target in zip((principled, sheen, both), (*both.inputs, surface)):
            tree.links.new(source.outputs[0], target)
