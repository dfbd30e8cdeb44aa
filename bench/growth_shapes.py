"""Projects of many shapes, each written at any size, for the benchmark `growth`."""

import base64
import json
import shutil
import struct
import subprocess
import uuid
from pathlib import Path
from typing import Any

from measure import GALLEY
from scale import png

Json = dict[str, Any]


def write(file: Path, content: str | bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)


def data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def gltf(seed: int, image_uris: list[str]) -> str:
    """Returns a model with one triangle and one material for each image. `seed` makes its mesh unlike any other."""
    vertices = struct.pack("<15f", 0, 0, 0, 1 + seed, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1)
    numbers = range(len(image_uris))
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "buffers": [{"uri": data_uri("application/octet-stream", vertices), "byteLength": len(vertices)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(vertices)}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
             "min": [0, 0, 0], "max": [1 + seed, 1, 0]},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": i} for i in numbers]}],
        "materials": [{"name": f"m{i}", "pbrMetallicRoughness": {"baseColorTexture": {"index": i}}} for i in numbers],
        "textures": [{"source": i} for i in numbers],
        "images": [{"name": f"i{i}", "uri": uri} for i, uri in enumerate(image_uris)]})


def rigged_gltf(seed: int, triangles: int) -> str:
    """Returns a character of two joints with that many triangles, or with none a file that holds one clip."""
    keys = struct.pack("<8f", 0, 1, 0, 0, 0, 1 + seed, 0, 0)
    corners = b"".join(struct.pack("<9f", i, 0, 0, i + 1, 0, 0, i, 1, 0) for i in range(triangles))
    model: Json = {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "hips", "children": [1]}, {"name": "spine"}], "skins": [{"joints": [0, 1]}],
        "buffers": [{"uri": data_uri("application/octet-stream", keys + corners), "byteLength": len(keys + corners)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(keys + corners)}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "animations": [{"name": "Go", "samplers": [{"input": 0, "output": 1}],
                        "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}]}
    if triangles:
        model["accessors"].append({"bufferView": 0, "byteOffset": len(keys), "componentType": 5126, "type": "VEC3",
                                   "count": 3 * triangles, "min": [0, 0, 0], "max": [triangles, 1, 0]})
        model["meshes"] = [{"primitives": [{"attributes": {"POSITION": 2}}]}]
        model["nodes"][1]["mesh"] = 0
    return json.dumps(model)


def write_obj(file: Path, seed: int, texture: str) -> None:
    write(file, f"mtllib {file.stem}.mtl\nv 0 0 0\nv {1 + seed} 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
                "usemtl m\nf 1/1 2/2 3/3\n")
    write(file.with_suffix(".mtl"), f"newmtl m\nmap_Kd {texture}\n")


def embedded_images(count: int) -> list[str]:
    return [data_uri("image/png", png(i)) for i in range(count)]


def material(texture: str, more: str = "") -> str:
    return f'version = 1\n{more}[textures]\nbase_color = "{texture}"\n'


def actor(number: int, body: str) -> str:
    return f'[[actors]]\nid = "{uuid.UUID(int=number + 1)}"\nposition = [{number}, 0, 0]\n{body}\n'


def cook(root: Path) -> None:
    subprocess.run([GALLEY, "cook", root], capture_output=True, check=True)


def gltf_props(root: Path, count: int) -> None:
    """a folder for each prop, all with `scene.gltf` and `textures/albedo.png`"""
    for i in range(count):
        write(root / f"props/prop{i}/scene.gltf", gltf(i, ["textures/albedo.png"]))
        write(root / f"props/prop{i}/textures/albedo.png", png(i))


def obj_props(root: Path, count: int) -> None:
    """the same as OBJ, with artists' absolute paths"""
    for i in range(count):
        write_obj(root / f"props/prop{i}/scene.obj", i, rf"C:\Users\ann\prop{i}\textures\albedo.png")
        write(root / f"props/prop{i}/textures/albedo.png", png(i))


def materials_of_embedded_textures(root: Path, count: int) -> None:
    """materials that name `m.gltf#texture/iN`"""
    write(root / "m.gltf", gltf(0, embedded_images(count)))
    for i in range(count):
        write(root / f"paint{i}.material", material(f"m.gltf#texture/i{i}"))


def config_chain(root: Path, count: int) -> None:
    """a chain of configs"""
    for i in range(count):
        write(root / f"link{i}.asset", f"number = {i}\n" + (f'next = "asset:link{i + 1}.asset"\n' * (i + 1 < count)))


def atlases(root: Path, count: int) -> None:
    """atlases in one folder"""
    for i in range(count):
        write(root / f"ui/set{i}.atlas", f'version = 1\nsprites = ["set{i}/*.png", "*_of_{i}.png"]\n')
        write(root / f"ui/set{i}/icon.png", png(i))
        write(root / f"ui/frame_of_{i}.png", png(count + i))


def clip_files(root: Path, count: int) -> None:
    """clip files for one character, which grows with them"""
    write(root / "galley.toml", '[[rules]]\nmatch = "clips/*"\nskeleton = "/hero.gltf"\n')
    write(root / "hero.gltf", rigged_gltf(0, triangles=20 * count))
    for i in range(count):
        write(root / f"clips/clip{i}.gltf", rigged_gltf(i, triangles=0))


def actors_with_properties(root: Path, count: int) -> None:
    """actors with `properties.health = 20`"""
    write(root / "town.level", "version = 1\n" + "".join(actor(i, "properties.health = 20") for i in range(count)))


def texture_library(root: Path, count: int) -> None:
    """OBJs in one folder, each with an absolute path to its own `albedo.png` in a library"""
    for i in range(count):
        write_obj(root / f"models/model{i}.obj", i, rf"D:\game\library\set{i}\albedo.png")
        write(root / f"library/set{i}/albedo.png", png(i))


def props_that_lack_textures(root: Path, count: int) -> None:
    """props of which every second lacks the `diffuse.png` that its neighbours have"""
    for i in range(count):
        write_obj(root / f"props/prop{i}/prop.obj", i, "diffuse.png")
        if i % 2:
            write(root / f"props/prop{i}/diffuse.png", png(i))


def level_of_distinct_meshes(root: Path, count: int) -> None:
    """a level that places each of the models once"""
    for i in range(count):
        write(root / f"props/prop{i}.gltf", gltf(i, [data_uri("image/png", png(0))]))
    actors = (actor(i, f'mesh = "props/prop{i}.gltf"') for i in range(count))
    write(root / "a_town.level", "version = 1\n" + "".join(actors))


def config_of_sub_assets_by_id(root: Path, count: int) -> None:
    """a config that names a material of each model by its id"""
    for i in range(count):
        write(root / f"props/prop{i}.gltf", gltf(i, [data_uri("image/png", png(0))]))
    cook(root)
    listed = json.loads(subprocess.run([GALLEY, "-C", root, "list", "--json"], capture_output=True, check=True).stdout)
    ids = [f"asset:{asset['id']}" for asset in listed if asset["kind"] == "material"]
    write(root / "all.asset", f"materials = {json.dumps(ids)}\n")
    shutil.rmtree(root / ".galley")
    shutil.rmtree(root / "GameData")


def materials_of_one_texture(root: Path, count: int) -> None:
    """materials that share a texture, each with its own cutoff"""
    write(root / "leaf.png", png(0))
    for i in range(count):
        masked = f'alpha_mode = "mask"\nalpha_cutoff = {(i + 1) / (count + 1)}\n'
        write(root / f"leaf{i}.material", material("leaf.png", masked))


def model_that_lacks_textures(root: Path, count: int) -> None:
    """one model with that many materials, whose textures are all missing"""
    write(root / "city.gltf", gltf(0, [f"textures/wall{i}.png" for i in range(count)]))


def atlas_of_many_sprites(root: Path, count: int) -> None:
    """one atlas of that many sprites"""
    write(root / "ui/icons.atlas", 'version = 1\nsprites = "icons/*.png"\n')
    for i in range(count):
        write(root / f"ui/icons/icon{i}.png", png(i))


def rule_for_each_folder(root: Path, count: int) -> None:
    """a rule in `galley.toml` for each folder"""
    write(root / "galley.toml", "".join(f'[[rules]]\nmatch = "sets/set{i}/**"\nmax_size = 64\n' for i in range(count)))
    for i in range(count):
        write(root / f"sets/set{i}/albedo.png", png(i))


def files_moved_without_sidecars(root: Path, count: int) -> None:
    """identical files that were moved without their sidecars, after a first cook"""
    for i in range(count):
        write(root / f"old/tile{i}.png", png(0))
    cook(root)
    (root / "new").mkdir()
    for i in range(count):
        (root / f"old/tile{i}.png").rename(root / f"new/tile{i}.png")


def textures_moved_by_galley(root: Path, count: int) -> None:
    """models whose textures, all `albedo.png`, are found through the aliases that `galley mv` left"""
    for i in range(count):
        write(root / f"models/model{i}.gltf", gltf(i, [f"../old/set{i}/albedo.png"]))
        write(root / f"new/set{i}/albedo.png", png(i))
        write(root / f"new/set{i}/albedo.png.meta", f'aliases = ["old/set{i}/albedo.png"]\n')


# Each shape with its smaller size. A cook of that size is long enough to be timed.
SHAPES = [
    (gltf_props, 500), (obj_props, 300), (materials_of_embedded_textures, 500), (config_chain, 2000), (atlases, 300),
    (clip_files, 200), (actors_with_properties, 20_000), (texture_library, 300), (props_that_lack_textures, 300),
    (level_of_distinct_meshes, 500), (config_of_sub_assets_by_id, 500), (materials_of_one_texture, 1000),
    (model_that_lacks_textures, 2000), (atlas_of_many_sprites, 1000), (rule_for_each_folder, 1000),
    (files_moved_without_sidecars, 2000), (textures_moved_by_galley, 500)]
