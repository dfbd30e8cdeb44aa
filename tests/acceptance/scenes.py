"""Writes small glTF scenes, and reads back the levels that galley makes of them."""

import base64
import json
import struct

import numpy as np

CORNERS = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
BOX = [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3]


class Scene:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}], "nodes": [], "meshes": [],
                     "materials": [], "accessors": [], "bufferViews": []}
        self.buffer = b""

    def accessor(self, values, kind, code="f"):
        flat = np.ravel(values).tolist()
        data = struct.pack(f"<{len(flat)}{code}", *flat)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)})
        self.buffer += data
        self.json["accessors"].append({"bufferView": len(self.json["bufferViews"]) - 1, "count": len(values),
                                       "componentType": 5126 if code == "f" else 5125, "type": kind})
        return len(self.json["accessors"]) - 1

    def mesh(self, name, half=0.5, faces=6, material=None, boxes=1):
        """A box, of which only some faces may be kept. Further boxes are stacked on it."""
        points = [np.array(corner) * half + (0, 3 * half * box, 0) for box in range(boxes) for corner in CORNERS]
        indices = [index + 8 * box for box in range(boxes) for index in BOX[:6 * faces]]
        primitive = {"attributes": {"POSITION": self.accessor(points, "VEC3")},
                     "indices": self.accessor(indices, "SCALAR", "I")}
        if material:
            primitive["material"] = len(self.json["materials"])
            self.json["materials"].append({"name": material})
        self.json["meshes"].append({"name": name, "primitives": [primitive]})
        return len(self.json["meshes"]) - 1

    def node(self, name, parent=None, in_scene=True, **members):
        index = len(self.json["nodes"])
        self.json["nodes"].append({"name": name, **members})
        if parent is not None:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        elif in_scene:
            self.json["scenes"][0]["nodes"].append(index)
        return index

    def __getitem__(self, name):
        return next(node for node in self.json["nodes"] if node["name"] == name)

    def remove(self, name):
        self.json["scenes"][0]["nodes"].remove(self.json["nodes"].index(self[name]))

    def save(self, project, path="town.gltf"):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.buffer).decode()
        project.write(path, json.dumps({**self.json, "buffers": [{"byteLength": len(self.buffer), "uri": uri}]}))


def matrix_of(actor):
    x, y, z, w = actor["rotation"]
    turn = np.array([[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
                     [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
                     [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]])
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = turn * actor["scale"], actor["position"]
    return matrix


def exported(project, asset):
    path = project.root.parent / "exported.json"
    project.run("export", asset, "-o", path)
    return json.loads(path.read_text())


def actors_of(project, level):
    """The actors of a cooked level, by name."""
    return {actor["name"]: actor for actor in exported(project, level)["actors"]}
