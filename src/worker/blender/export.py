"""Exports the open file's scene as GLB. Run by Blender, with: -- FOLDER [apply_modifiers] [include_hidden]

It writes FOLDER/model.glb, and FOLDER/report.txt with a word and a text on each line:
  image    the file of an image that an exported material has
  shapes   an object that lost its shape keys
  machine  what this installation of Blender lacks
  error    why the export failed
"""

import os
import sys

import bpy

FOLDER, *OPTIONS = sys.argv[sys.argv.index("--") + 1 :]


def report(word, text):
    with open(os.path.join(FOLDER, "report.txt"), "a", encoding="utf-8", errors="replace") as file:
        print(word, " ".join(str(text).splitlines()), file=file)


def is_hidden(item, instanced):
    return item.hide_viewport or item.hide_render or not (instanced or item.visible_get())


def gather(collection, instanced, hidden, found):
    """Notes each object under `collection`, and whether any use of it shows."""
    hidden = hidden or collection.hide_render or collection.hide_viewport
    for item in collection.objects:
        shows = "include_hidden" in OPTIONS or not (hidden or is_hidden(item, instanced))
        found[item] = found.get(item, False) or shows
        if shows and item.instance_type == "COLLECTION" and item.instance_collection:
            gather(item.instance_collection, True, False, found)
    for child in collection.children:
        gather(child, instanced, hidden, found)
    return found


def reveal(layer):
    """Blender evaluates only what is visible."""
    layer.exclude = layer.hide_viewport = layer.collection.hide_viewport = False
    for child in layer.children:
        reveal(child)


def apply_modifiers(items):
    """The exporter's own way drops the shape keys of every mesh that has an armature."""
    def is_applied(modifier):
        return modifier.type != "ARMATURE" and modifier.show_viewport

    items = [item for item in items if item.type == "MESH" and any(map(is_applied, item.modifiers))]
    skins = [each for item in items for each in item.modifiers if each.type == "ARMATURE" and each.show_viewport]
    for skin in skins:
        skin.show_viewport = False
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [bpy.data.meshes.new_from_object(item.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph)
              for item in items]
    for item, mesh in zip(items, meshes):
        if item.data.shape_keys and len(item.data.shape_keys.key_blocks) > 1:
            report("shapes", item.name)
        item.data = mesh
        for modifier in filter(is_applied, item.modifiers):
            modifier.show_viewport = False
    for skin in skins:
        skin.show_viewport = True


def leave_out(found):
    """A hidden object stays, with no geometry, where something that shows hangs from it or is skinned to it."""
    needed = set()
    for item in [item for item, shows in found.items() if shows]:
        for link in [item, *(each.object for each in item.modifiers if each.type == "ARMATURE")]:
            while link and link not in needed:
                needed.add(link)
                link = link.parent
    for item, shows in found.items():
        if item not in needed:
            item.hide_render = True
        elif not shows:
            item.hide_render = False
            if item.type == "MESH":
                item.data = bpy.data.meshes.new(item.name)
            elif item.type == "EMPTY":
                item.instance_type = "NONE"
        else:
            item.hide_render = False
    for collection in bpy.data.collections:
        collection.hide_render = False


def report_images(tree, seen):
    if not tree or tree in seen:
        return
    seen.add(tree)
    for node in tree.nodes:
        if getattr(node, "image", None) and any(output.is_linked for output in node.outputs):
            report("image", node.image.filepath)
        report_images(getattr(node, "node_tree", None), seen)


def export():
    if bpy.context.mode != "OBJECT" and bpy.ops.object.mode_set.poll():
        bpy.ops.object.mode_set(mode="OBJECT")
    found = gather(bpy.context.scene.collection, False, False, {})
    shown = [item for item, shows in found.items() if shows]
    for layer in bpy.context.view_layer.layer_collection.children:
        reveal(layer)
    for item in found:
        item.hide_viewport = False
    if "apply_modifiers" in OPTIONS:
        apply_modifiers(shown)
    leave_out(found)
    seen = set()
    for slot in (slot for item in shown for slot in item.material_slots if slot.material):
        report_images(slot.material.node_tree, seen)

    wanted = {"export_format": "GLB", "use_active_scene": True, "use_renderable": True, "export_apply": False,
              "export_all_influences": True, "export_cameras": False, "export_lights": False}
    known = bpy.ops.export_scene.gltf.get_rna_type().properties.keys()
    bpy.ops.export_scene.gltf(filepath=os.path.join(FOLDER, "model.glb"),
                              **{name: value for name, value in wanted.items() if name in known})


def main():
    try:
        import numpy  # The exporter needs it, and a distribution's Blender may come without.
        bpy.ops.export_scene.gltf.get_rna_type()
    except (ImportError, KeyError) as error:
        return report("machine", error)
    try:
        if not bpy.data.filepath:
            return report("error", "it did not open")
        export()
    except Exception as error:
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        report("error", lines[-1] if lines else type(error).__name__)


main()
