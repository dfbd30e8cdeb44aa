"""Reduces what feeds one input of a shader to what glTF can hold: a value, or a picture times a value."""

from __future__ import annotations

from typing import Any

import bpy  # type: ignore
import numpy as np
from blend_node_graph import inputs_of, set_constant, source_of, upstream
from blend_node_values import Evaluation, constant, grey
from blend_report import Omission

APPROXIMATED = Omission("warning", "glTF has no such shader nodes, so the nearest colour or picture takes their place",
                        "bake them to an image in Blender, and connect that to a Principled BSDF")
NOT_BY_UVS = Omission("warning", "these pictures are placed by the mesh's UVs, and not as their nodes place them",
                      "unwrap the mesh, and use only UV Map and Mapping nodes before the picture")
MOVING_PICTURE = Omission("warning", "these movies and image sequences are not animated",
                          "use a sprite sheet, and animate it in the game")

CONSTANTS = ("RGB", "VALUE")
VERTEX_COLORS = ("VERTEX_COLOR", "ATTRIBUTE")
COORDINATES = ("TEX_COORD", "UVMAP", "MAPPING")
PIXELS_AT_ONCE = 1 << 17


def label_of(node: Any) -> str:
    return node.label or node.name


def terms_of(socket: Any, depth: int = 0) -> list[str]:
    """Describes an input as a product, with "value", "picture", "vertex" or "other" for each of its terms."""
    source = source_of(socket)
    if source is None or source.node.type in CONSTANTS:
        return ["value"]
    node, inputs = source.node, inputs_of(source.node)
    if node.type == "TEX_IMAGE":
        return ["picture" if node.image else "other"]
    if node.type in VERTEX_COLORS:
        return ["vertex"]
    if depth > 2:
        return ["other"]
    if node.type in ("SEPRGB", "SEPARATE_COLOR") and getattr(node, "mode", "RGB") == "RGB":
        return ["picture" if terms_of(inputs[0], depth + 1) == ["picture"] else "other"]
    if node.type in ("MIX", "MIX_RGB") and node.blend_type == "MULTIPLY" and source.type == "RGBA":
        if not inputs[0].is_linked and inputs[0].default_value == 1:
            return terms_of(inputs[1], depth + 1) + terms_of(inputs[2], depth + 1)
    if node.type == "MATH" and node.operation == "MULTIPLY":
        return terms_of(inputs[0], depth + 1) + terms_of(inputs[1], depth + 1)
    return ["other"]


def before_alpha_test(socket: Any) -> Any:
    """From 4.2, these nodes are how a material asks for an alpha mask. Returns the input that they test."""
    def math_node(fed: Any, *operations: str) -> Any:
        node = source_of(fed).node if source_of(fed) else None
        return node if node and node.type == "MATH" and node.operation in operations else None

    if bpy.app.version < (4, 2):
        return socket
    test = math_node(socket, "ROUND", "GREATER_THAN")
    inverse = math_node(socket, "SUBTRACT")
    if inverse and not inverse.inputs[0].is_linked and inverse.inputs[0].default_value == 1:
        test = math_node(inverse.inputs[1], "LESS_THAN")
    return test.inputs[0] if test and not test.inputs[1].is_linked else socket


def check_picture(material: Any, node: Any) -> None:
    def is_by_uvs(each: Any) -> bool:
        if each.type == "TEX_COORD":
            return not any(output.is_linked for output in each.outputs if output.name != "UV")
        return each.type in (*COORDINATES, *CONSTANTS, "ATTRIBUTE")

    if node.projection != "FLAT" or not all(map(is_by_uvs, upstream(node.inputs[0]))):
        NOT_BY_UVS.add(material.name, label_of(node))
    if node.image.source in ("MOVIE", "SEQUENCE"):
        MOVING_PICTURE.add(material.name, label_of(node))


class Pictures:
    """Samples Image Texture nodes at the pixels of `lead`. One that lies otherwise on the surface gives its average."""

    def __init__(self, lead: Any) -> None:
        self.lead = lead
        self.places = np.arange(0)
        self.pixels: dict[Any, Any] = {}

    def __call__(self, output: Any) -> Any:
        image = output.node.image
        if not image or 0 in image.size:
            return constant(1)
        width, height = image.size
        if image not in self.pixels:
            self.pixels[image] = np.empty(len(image.pixels), dtype=np.float32)
            image.pixels.foreach_get(self.pixels[image])
        pixels = self.pixels[image].reshape(height * width, -1)
        lies_alike = self.lead and source_of(output.node.inputs[0]) == source_of(self.lead.inputs[0])
        if lies_alike:
            lead_width, lead_height = self.lead.image.size
            rows, columns = np.divmod(self.places, lead_width)
            pixels = pixels[rows * height // lead_height * width + columns * width // lead_width]
        else:
            pixels = pixels[::len(pixels) // PIXELS_AT_ONCE | 1]
        values = (grey(pixels[:, -1]) if output.name == "Alpha" else pixels[:, :3]).astype(np.float64)
        if output.name != "Alpha" and not image.is_float and image.colorspace_settings.name == "sRGB":
            values = np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
        return values if lies_alike else values.mean(axis=0, keepdims=True)


def average(socket: Any) -> tuple[list[float], bool]:
    """Returns the average of an input over the surface, and whether that is all there is to it."""
    evaluation = Evaluation(Pictures(None), grey(np.linspace(0.2, 0.8, 61)))
    values = np.nan_to_num(evaluation.of_input(socket))
    return values.mean(axis=0).round(6).tolist(), evaluation.is_constant


def paint(material: Any, socket: Any, lead: Any, is_color: bool) -> None:
    """Feeds an input with a new picture, which holds what its nodes give at each pixel of the picture `lead`."""
    width, height = lead.image.size
    pictures = Pictures(lead)
    pixels = np.ones((width * height, 4), dtype=np.float32)
    for start in range(0, len(pixels), PIXELS_AT_ONCE):
        pictures.places = np.arange(start, min(start + PIXELS_AT_ONCE, len(pixels)))
        values = np.nan_to_num(Evaluation(pictures, constant(0.5)).of_input(socket)).clip(0, 1)
        if is_color:
            values = np.where(values <= 0.0031308, values * 12.92, 1.055 * values ** (1 / 2.4) - 0.055)
        pixels[start:start + PIXELS_AT_ONCE, :3] = (values * 255).round() / 255
    # The exporter would take what follows a dot for an extension.
    image = bpy.data.images.new(f"{material.name} {socket.name}".replace(".", "_"), width, height)
    if not is_color:
        image.colorspace_settings.name = "Non-Color"
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    tree = socket.id_data
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image, node.interpolation, node.extension = image, lead.interpolation, lead.extension
    if source_of(lead.inputs[0]):
        tree.links.new(source_of(lead.inputs[0]), node.inputs[0])
    tree.links.new(node.outputs["Color"], socket)


def simplify(material: Any, socket: Any, takes_picture: bool = True, takes_vertex_colors: bool = False) -> None:
    if takes_vertex_colors and socket.type == "VALUE":
        socket = before_alpha_test(socket)
    if not source_of(socket):
        return
    nodes = list(upstream(socket))
    pictures = [node for node in nodes if node.type == "TEX_IMAGE" and node.image and 0 not in node.image.size]
    for node in pictures:
        check_picture(material, node)
    terms = terms_of(socket)
    if (takes_picture and "other" not in terms and set(terms) != {"value"} and len(set(terms)) == len(terms) and
            (takes_vertex_colors or "vertex" not in terms)):
        return

    value, is_constant = average(socket)
    if not is_constant:
        unknown = [node for node in nodes if node.type not in (*CONSTANTS, *COORDINATES, "TEX_IMAGE")]
        for node in (unknown or nodes)[:3]:
            APPROXIMATED.add(material.name, label_of(node))
    if pictures and takes_picture:
        lead = max(pictures, key=lambda node: node.image.size[0] * node.image.size[1])
        paint(material, socket, lead, is_color=socket.type != "VALUE" and socket.node.type != "NORMAL_MAP")
    elif socket.type == "SHADER":
        color = socket.id_data.nodes.new("ShaderNodeRGB").outputs[0]
        color.default_value = (*value, 1)
        socket.id_data.links.new(color, socket)
    else:
        set_constant(socket, value)
