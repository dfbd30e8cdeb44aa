"""Works out what colour and maths nodes give, for many points of a surface at once.

Every value is an array with a row of red, green and blue for each point, or one row that holds for all points. A
number is stored as a grey.
"""

from __future__ import annotations

from typing import Any, Callable

import numpy as np
from blend_node_graph import as_color, inputs_of, source_of

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def constant(value: Any) -> Any:
    return np.array([as_color(value)], dtype=np.float64)


def grey(column: Any) -> Any:
    return np.repeat(column.reshape(-1, 1), 3, axis=1)


def divide(a: Any, b: Any) -> Any:
    return np.where(b != 0, a / np.where(b != 0, b, 1), 0)


def power(a: Any, b: Any) -> Any:
    return np.where(a > 0, np.maximum(a, 1e-30) ** b, 0)


BLENDS: dict[str, Callable[[Any, Any], Any]] = {
    "ADD": np.add, "SUBTRACT": np.subtract, "MULTIPLY": np.multiply, "DIVIDE": divide,
    "DARKEN": np.minimum, "LIGHTEN": np.maximum, "DIFFERENCE": lambda a, b: abs(a - b),
    "SCREEN": lambda a, b: 1 - (1 - a) * (1 - b), "LINEAR_LIGHT": lambda a, b: a + 2 * b - 1,
    "OVERLAY": lambda a, b: np.where(a < 0.5, 2 * a * b, 1 - 2 * (1 - a) * (1 - b)),
    "SOFT_LIGHT": lambda a, b: (1 - a) * a * b + a * (1 - (1 - a) * (1 - b))}
OPERATIONS: dict[str, Callable[..., Any]] = {
    **BLENDS, "MINIMUM": np.minimum, "MAXIMUM": np.maximum, "POWER": power, "ABSOLUTE": abs,
    "MULTIPLY_ADD": lambda a, b, c: a * b + c, "ROUND": lambda a: np.floor(a + 0.5),
    "LESS_THAN": lambda a, b: 1.0 * (a < b), "GREATER_THAN": lambda a, b: 1.0 * (a > b)}


def mix(factor: Any, a: Any, b: Any) -> Any:
    return a + (b - a) * factor.clip(0, 1)


def shift_hue(hue: Any, saturation: Any, value: Any, factor: Any, color: Any) -> Any:
    high, low = color.max(axis=1, keepdims=True), color.min(axis=1, keepdims=True)
    red, green, blue = np.split(divide(color, high - low), 3, axis=1)
    sixths = np.select([color[:, :1] == high, color[:, 1:2] == high], [green - blue, 2 + blue - red], 4 + red - green)
    turned = (sixths + 6 * hue + 3 + np.array([5, 3, 1])) % 6
    chroma = (divide(high - low, high) * saturation).clip(0, 1)
    return mix(factor, color, high * value * (1 - chroma * np.minimum(turned, 4 - turned).clip(0, 1)))


def look_up(function: Callable[[float], float], column: Any) -> Any:
    steps = np.linspace(0, 1, 257)
    return np.interp(column, steps, [function(step) for step in steps])


def ramp(node: Any, output: Any, factor: Any) -> Any:
    channels = (3, 3, 3) if output.name == "Alpha" else (0, 1, 2)
    return np.stack([look_up(lambda at: node.color_ramp.evaluate(at)[c], factor[:, 0]) for c in channels], axis=1)


def curves(node: Any, factor: Any, color: Any) -> Any:
    mapping = node.mapping
    mapping.initialize()
    bend = mapping.evaluate
    bent = [look_up(lambda at: bend(mapping.curves[c], bend(mapping.curves[3], at)), color[:, c]) for c in range(3)]
    return mix(factor, color, np.stack(bent, axis=1))


def compute(output: Any, given: list[Any]) -> Any:
    """Returns what `output` gives for the values of its node's inputs, or None if this module does not know."""
    node, kind = output.node, output.node.type
    if kind in ("RGB", "VALUE"):
        return constant(output.default_value)
    if kind in ("MIX", "MIX_RGB"):
        blend = node.blend_type if getattr(node, "data_type", "RGBA") == "RGBA" else "MIX"
        if blend != "MIX" and blend not in BLENDS:
            return None
        return mix(given[0], given[1], given[2] if blend == "MIX" else BLENDS[blend](given[1], given[2]))
    if kind == "MATH" and node.operation in OPERATIONS:
        return OPERATIONS[node.operation](*given)
    if kind in ("SEPRGB", "SEPARATE_COLOR") and getattr(node, "mode", "RGB") == "RGB":
        return grey(given[0][:, list(node.outputs).index(output)])
    if kind in ("COMBRGB", "COMBINE_COLOR") and getattr(node, "mode", "RGB") == "RGB":
        return sum(value * axis for value, axis in zip(given, np.eye(3)))
    simple: dict[str, Callable[..., Any]] = {
        "INVERT": lambda factor, color: mix(factor, color, 1 - color),
        "GAMMA": power,
        "BRIGHTCONTRAST": lambda color, bright, contrast: np.maximum((1 + contrast) * color + bright - contrast / 2, 0),
        "RGBTOBW": lambda color: grey((color * LUMINANCE).sum(axis=1)),
        "CLAMP": lambda value, low, high: np.minimum(np.maximum(value, low), high),
        "MAP_RANGE": lambda value, a, b, low, high, *_: mix(divide(value - a, b - a), low, high),
        "HUE_SAT": shift_hue,
        "VALTORGB": lambda factor: ramp(node, output, factor),
        "CURVE_RGB": lambda factor, color: curves(node, factor, color)}
    return simple[kind](*given) if kind in simple else None


class Evaluation:
    """`picture` gives the value of an Image Texture node's output. `pattern` stands for any procedural texture."""

    def __init__(self, picture: Callable[[Any], Any], pattern: Any) -> None:
        self.picture = picture
        self.pattern = pattern
        self.is_constant = True  # It stays true while every node is known, and is the same all over the surface.
        self.values: dict[tuple[str, str], Any] = {}

    def of_input(self, socket: Any) -> Any:
        source = source_of(socket)
        if source is None:
            return constant(socket.default_value if socket.type in ("RGBA", "VECTOR", "VALUE") else 0)
        key = (source.node.name, source.identifier)
        if key not in self.values:
            self.values[key] = constant(0)  # Blender saves links that form a loop, and ignores them.
            self.values[key] = self.of_output(source)
        value = self.values[key]
        return grey((value * LUMINANCE).sum(axis=1)) if socket.type == "VALUE" and source.type == "RGBA" else value

    def of_output(self, output: Any) -> Any:
        node = output.node
        if node.type == "TEX_IMAGE":
            self.is_constant = False
            return self.picture(output)
        value = compute(output, [self.of_input(socket) for socket in inputs_of(node)])
        if value is not None:
            is_clamped = getattr(node, "use_clamp", False) or getattr(node, "clamp_result", False)
            return value.clip(0, 1) if is_clamped else value
        self.is_constant = False
        colors = [self.of_input(socket) for socket in inputs_of(node) if socket.type == "RGBA"]
        if node.type in ("TEX_CHECKER", "TEX_BRICK") and output.type == "RGBA":
            return mix(self.pattern, colors[0], colors[1])
        if node.type in ("VERTEX_COLOR", "ATTRIBUTE"):
            return constant(1)  # The game multiplies by the mesh's own colours.
        return colors[0] if colors else self.pattern
