"""The mesh and clip cooks, beside gltfpack, and how they grow with a mesh."""

import json
import shutil
import struct
import subprocess

import numpy as np
from measure import CORPUS, GALLEY, ROOT, measure, median, show, writable_copy

# What `gltfpack -cc` does: one level, no meshlets, 12-bit UVs, 8-bit directions and weights.
SAME_WORK = "[settings]\nlods = 1\nmeshlets = false\nuv_error = 0.000123\n"


def read_gltf(path):
    data = path.read_bytes()
    if data[:4] != b"glTF":
        return json.loads(data), b""
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return json.loads(data[20:end]), data[end:]


def write_glb(path, document, binary_chunk):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    path.write_bytes(struct.pack("<4s3I4s", b"glTF", 2, 20 + len(text) + len(binary_chunk), len(text), b"JSON")
                     + text + binary_chunk)


def galley_json(project, *arguments):
    return json.loads(subprocess.run([GALLEY, "-C", project, *arguments, "--json"], capture_output=True, check=True).stdout)


def cold_cook(project):
    for folder in (".galley", "GameData"):
        shutil.rmtree(project / folder, ignore_errors=True)
    return measure(GALLEY, "cook", project, "-j1")


def same_work_rule(project, model):
    """gltfpack gives positions 14 bits of a model's size, and keeps UVs and tangents only for maps that use them."""
    name = str(model.relative_to(project))
    bounds = galley_json(project, "info", name)["bounds"]
    side = max(high - low for low, high in zip(bounds["min"], bounds["max"]))
    materials = json.dumps(read_gltf(model)[0].get("materials"))
    layout = ["position normal?:oct8", "tangent?:oct8" * ('ormalTexture"' in materials), "uv0?" * ('Texture"' in materials),
              "uv1?" * ('"texCoord": 1' in materials), "color?:unorm8 joints? weights?:unorm8"]
    return (f"[[rules]]\nmatch = {json.dumps('/' + name)}\nposition_error = {min(side / 2**15, 1)}\n"
            f"vertex_layout = '{' '.join(layout)}'\n")


def make_project(game, project):
    """Only the glTF files, with every image made a file that is not there. Returns them."""
    writable_copy(game, project)
    models = sorted(path for path in project.rglob("*") if path.suffix.lower() in (".gltf", ".glb"))
    for path in [path for path in project.rglob("*") if path.is_file()]:
        if path in models:
            document, binary_chunk = read_gltf(path)
            for index, image in enumerate(document.get("images", [])):
                image.clear()
                image["uri"] = f"{index}.png"
            write_glb(path, document, binary_chunk) if binary_chunk else path.write_text(json.dumps(document))
        elif path.suffix.lower() != ".bin":
            path.unlink()
    cold_cook(project)
    (project / "galley.toml").write_text(SAME_WORK + "".join(same_work_rule(project, model) for model in models))
    return models


def float_key_bytes(path):
    document = read_gltf(path)[0]
    widths = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
    used = {sampler[end] for clip in document.get("animations", []) for sampler in clip["samplers"] for end in ("input", "output")}
    return sum(4 * document["accessors"][index]["count"] * widths[document["accessors"][index]["type"]] for index in used)


def against_gltfpack(scratch):
    project = scratch / "game"
    models = make_project(CORPUS / "game" if (CORPUS / "game").is_dir() else ROOT / "examples" / "sample-game", project)

    script = scratch / "pack.sh"
    script.write_text('n=0; for model; do n=$((n + 1)); gltfpack -cc -i "$model" -o packed/$n.glb || exit; done')
    if not (has_peer := shutil.which("gltfpack")):
        show("gltfpack", "is not installed")
    (scratch / "packed").mkdir()
    ours, theirs = [], []
    for _ in range(15):
        ours.append(cold_cook(project))
        theirs += [measure("sh", script, *models, cwd=scratch)] if has_peer else []
    assets = galley_json(project, "list")
    show(f"galley, {len(models)} files", f"{median(ours)} {sum(asset['size'] for asset in assets):10} bytes")
    if has_peer:
        show("gltfpack -cc", f"{median(theirs)} {sum(path.stat().st_size for path in (scratch / 'packed').iterdir()):10} bytes")
    clips = [asset["size"] for asset in assets if asset["kind"] == "animation"]
    if clips:
        show(f"{len(clips)} clips", f"{sum(clips)} bytes, 1/{sum(map(float_key_bytes, models)) / sum(clips):.1f} of their float keys")


def write_terrain(path, triangles):
    side = round((triangles / 2) ** 0.5) + 1
    u, v = np.meshgrid(*[np.linspace(0, 1, side, dtype=np.float32)] * 2)
    height = sum(np.sin(7 * 2**octave * u + octave) * np.cos(5 * 2**octave * v) / 2**octave for octave in range(7)) / 4
    slope_v, slope_u = np.gradient(height, 6 / (side - 1))
    normals = np.stack([-slope_u, np.ones_like(u), -slope_v], -1)
    corner = (np.arange(side - 1)[:, None] * side + np.arange(side - 1)).ravel()
    arrays = [np.stack([6 * u, height, 6 * v], -1).astype("<f4"),
              (normals / np.linalg.norm(normals, axis=-1, keepdims=True)).astype("<f4"), np.stack([u, v], -1),
              (corner[:, None] + [0, side, 1, 1, side, side + 1]).astype("<u4")]
    starts = np.cumsum([0] + [array.nbytes for array in arrays]).tolist()
    types = [("VEC3", 5126, side**2), ("VEC3", 5126, side**2), ("VEC2", 5126, side**2), ("SCALAR", 5125, arrays[3].size)]
    document = {
        "asset": {"version": "2.0"}, "buffers": [{"byteLength": starts[-1]}], "nodes": [{"mesh": 0}],
        "bufferViews": [{"buffer": 0, "byteOffset": start, "byteLength": array.nbytes} for start, array in zip(starts, arrays)],
        "accessors": [{"bufferView": index, "type": kind, "componentType": component, "count": count}
                      for index, (kind, component, count) in enumerate(types)],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}]}]}
    path.parent.mkdir()
    write_glb(path, document, struct.pack("<I4s", starts[-1], b"BIN\0") + b"".join(array.tobytes() for array in arrays))


def growth(scratch):
    costs = []
    for triangles in (500_000, 5_000_000):
        write_terrain(scratch / str(triangles) / "terrain.glb", triangles)
        costs.append(median([cold_cook(scratch / str(triangles)) for _ in range(3)]))
        show(f"{triangles:,} triangles", costs[-1])
    show("ten times the triangles", f"{costs[1].wall / costs[0].wall:.1f} times the time, {costs[1].peak_mb / costs[0].peak_mb:.1f} times the memory")


def run(scratch):
    against_gltfpack(scratch)
    growth(scratch)
