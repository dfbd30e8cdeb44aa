"""Edits a material's nodes, and flattens them into a graph with no groups, reroutes or muted nodes."""

from __future__ import annotations

from typing import Any, Iterator

# The exporter knows these groups by name, and reads their inputs itself.
EXPORTERS_GROUPS = ("gltf settings", "gltf material output", "gltf metallic roughness")
MOST_NODES = 2000


def source_of(socket: Any) -> Any:
    """Returns the output that feeds an input, or None."""
    links = socket.links if socket.is_linked else ()
    return links[0].from_socket if links and not getattr(links[0], "is_muted", False) else None


def inputs_of(node: Any) -> list[Any]:
    """Returns the inputs that the node shows. A Mix node has a hidden set for each other type of data."""
    return [socket for socket in node.inputs if socket.enabled]


def named_input(node: Any, *names: str) -> Any:
    """Returns the input with the first of these names that the node has, since Blender 4 renamed many."""
    return next((socket for name in names for socket in inputs_of(node) if socket.name == name), None)


def upstream(socket: Any) -> Iterator[Any]:
    """Yields each node that feeds an input, once, nearest first."""
    waiting, seen = [socket], set()
    for each in waiting:
        source = source_of(each)
        if source and source.node.name not in seen:
            seen.add(source.node.name)
            waiting += inputs_of(source.node)
            yield source.node


def unlink(socket: Any) -> None:
    for link in socket.links:
        socket.id_data.links.remove(link)


def as_color(value: Any) -> list[float]:
    return [*value[:3]] if hasattr(value, "__len__") else [float(value)] * 3


def set_constant(socket: Any, value: Any) -> None:
    """Converts between colours, vectors and numbers as a link would."""
    unlink(socket)
    red, green, blue = as_color(value)
    if socket.type == "RGBA":
        socket.default_value = (red, green, blue, 1)
    elif socket.type == "VECTOR":
        socket.default_value = (red, green, blue)
    elif socket.type == "VALUE":
        socket.default_value = red if red == green == blue else 0.2126 * red + 0.7152 * green + 0.0722 * blue


def feed(target: Any, like: Any) -> None:
    """Gives the input `target` the link or the value that the input `like` has."""
    if source_of(like):
        target.id_data.links.new(source_of(like), target)
    elif like.type in ("RGBA", "VECTOR", "VALUE"):
        set_constant(target, like.default_value)
    else:
        unlink(target)


def bypass(output: Any, like: Any) -> None:
    for target in [link.to_socket for link in output.links if not getattr(link, "is_muted", False)]:
        feed(target, like)


def copy_points(points: Any, originals: Any, add: Any, fields: tuple[str, ...]) -> None:
    """Copies the stops of a ramp or the points of a curve. Blender keeps them sorted, and starts with two."""
    while len(points) < len(originals):
        add()
    while len(points) > len(originals):
        points.remove(points[-1])
    for index, original in enumerate(originals):
        for field in fields:
            setattr(points[index], field, getattr(original, field))


def copy_node(node: Any, tree: Any) -> Any:
    copy = tree.nodes.new(node.bl_idname)
    common = node.bl_rna.base.properties.keys()
    for each in node.bl_rna.properties:
        if not each.is_readonly and (each.identifier not in common or each.identifier in ("mute", "label")):
            setattr(copy, each.identifier, getattr(node, each.identifier))
    copy.name = node.name
    for made, original in (*zip(copy.inputs, node.inputs), *zip(copy.outputs, node.outputs)):
        if hasattr(original, "default_value") and made.type == original.type:
            made.default_value = original.default_value
    if node.type == "VALTORGB":
        stops = copy.color_ramp.elements
        copy.color_ramp.interpolation = node.color_ramp.interpolation
        copy_points(stops, node.color_ramp.elements, lambda: stops.new(1), ("position", "color"))
    if node.type == "CURVE_RGB":
        for curve, original in zip(copy.mapping.curves, node.mapping.curves):
            copy_points(curve.points, original.points, lambda: curve.points.new(1, 1), ("location", "handle_type"))
        copy.mapping.update()
    return copy


def inline(group: Any, tree: Any) -> None:
    """Puts copies of a group's nodes in its place."""
    inner = group.node_tree
    copies = {node.name: copy_node(node, tree) for node in inner.nodes
              if node.type not in ("GROUP_INPUT", "GROUP_OUTPUT", "FRAME", "OUTPUT_MATERIAL")}

    def twin(socket: Any, sockets: Any) -> Any:
        return next(each for each in sockets if each.identifier == socket.identifier or socket.node.type == "REROUTE")

    def connect(target: Any, original: Any) -> None:
        source = source_of(original)
        if source is None:
            feed(target, original)
        elif source.node.type == "GROUP_INPUT":
            feed(target, twin(source, group.inputs))
        else:
            tree.links.new(twin(source, copies[source.node.name].outputs), target)

    for node in inner.nodes:
        for socket in filter(source_of, node.inputs):
            if node.name in copies:
                connect(twin(socket, copies[node.name].inputs), socket)
        if node.type == "GROUP_OUTPUT" and node.is_active_output:
            for socket, output in zip(node.inputs, group.outputs):
                for target in [link.to_socket for link in output.links]:
                    connect(target, socket)


def is_exporters_group(node: Any) -> bool:
    return node.type == "GROUP" and bool(node.node_tree) and node.node_tree.name.lower().startswith(EXPORTERS_GROUPS)


def flatten(socket: Any) -> None:
    """Removes each group, reroute and muted node that feeds an input."""
    tree = socket.id_data
    for link in [link for link in tree.links if getattr(link, "is_muted", False)]:
        tree.links.remove(link)
    while len(tree.nodes) < MOST_NODES:
        node = next((node for node in upstream(socket) if node.mute or node.type == "REROUTE" or
                     (node.type == "GROUP" and node.node_tree and not is_exporters_group(node))), None)
        if node is None:
            return
        if node.type == "REROUTE":
            if source_of(node.inputs[0]):
                bypass(node.outputs[0], node.inputs[0])
        elif node.mute:
            for like, output in [(link.from_socket, link.to_socket) for link in node.internal_links]:
                if source_of(like):
                    bypass(output, like)
        else:
            inline(node, tree)
        tree.nodes.remove(node)
