"""Exports the open file's scene as GLB. Run by Blender, with: -- FOLDER [apply_modifiers] [include_hidden]

It writes FOLDER/model.glb, and FOLDER/report.txt with a word and a text on each line:
  image    the file of an image that an exported material has
  shapes   an object that lost its shape keys
  unit     the scene's, in metres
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


def gather(collection, instanced, hidden, found, placed):
    """Notes each object under `collection`, and whether any use of it shows. `placed` gets those that show in place."""
    hidden = hidden or collection.hide_render or collection.hide_viewport
    for item in collection.objects:
        shows = "include_hidden" in OPTIONS or not (hidden or is_hidden(item, instanced))
        found[item] = found.get(item, False) or shows
        if shows and not instanced:
            placed.append(item)
        if shows and item.instance_type == "COLLECTION" and item.instance_collection:
            gather(item.instance_collection, True, False, found, placed)
    for child in collection.children:
        gather(child, instanced, hidden, found, placed)
    return found


def reveal(layer):
    """Blender evaluates only what is visible."""
    layer.exclude = layer.hide_viewport = layer.collection.hide_viewport = False
    for child in layer.children:
        reveal(child)


def unlink_unused(layer, needed):
    """A hidden collection may hold what is instanced elsewhere, and must not show in its own place too."""
    for child in list(layer.children):
        if needed.isdisjoint(child.collection.all_objects) and not layer.collection.library:
            layer.collection.children.unlink(child.collection)
        else:
            unlink_unused(child, needed)


def realise(items):
    """Makes objects of what only modifiers, particles and curves give, which the exporter would pass over."""
    def makes_instances(item):
        return item.instance_type in ("VERTS", "FACES") or any(
            each.type in ("NODES", "PARTICLE_SYSTEM") and each.show_viewport for each in item.modifiers)

    graph = bpy.context.evaluated_depsgraph_get()
    parents = set(filter(makes_instances, items))
    meshes, made = {}, []
    for each in graph.object_instances:
        if each.is_instance and each.parent.original in parents and each.object.type == "MESH":
            key = each.object.data.as_pointer()
            if key not in meshes:
                meshes[key] = bpy.data.meshes.new_from_object(each.object)
            made.append((each.parent.original, meshes[key], each.matrix_world.copy()))
    curves = [item for item in items if item.type in ("CURVE", "FONT", "SURFACE") and item.modifiers]
    made += [(item, bpy.data.meshes.new_from_object(item.evaluated_get(graph)), item.matrix_world.copy()) for item in curves]
    for parent, mesh, place in made:
        child = bpy.data.objects.new(parent.name, mesh)
        child.parent = parent
        child.matrix_parent_inverse = parent.matrix_world.inverted_safe() @ place
        parent.users_collection[0].objects.link(child)
    for item in curves:
        make_blank(item)


def make_blank(item):
    if item.type == "MESH":
        item.data = bpy.data.meshes.new(item.name)
    elif item.type in ("CURVE", "FONT", "SURFACE"):
        item.data = bpy.data.curves.new(item.name, item.type)
        if item.type == "FONT":
            item.data.body = ""
    elif item.type == "EMPTY":
        item.instance_type = "NONE"


def with_what_they_hang_from(items):
    needed = set()
    for item in items:
        for link in [item, *(each.object for each in item.modifiers if each.type == "ARMATURE")]:
            while link and link not in needed:
                needed.add(link)
                link = link.parent
    return needed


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
    needed = with_what_they_hang_from(item for item, shows in found.items() if shows)
    for item, shows in found.items():
        item.hide_render = item not in needed
        if item in needed and not shows:
            make_blank(item)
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
    units = bpy.context.scene.unit_settings
    report("unit", 1 if units.system == "NONE" else f"{units.scale_length:.7g}")
    for armature in bpy.data.armatures:
        armature.pose_position = "POSE"
    placed = []
    found = gather(bpy.context.scene.collection, False, False, {}, placed)
    shown = [item for item, shows in found.items() if shows]
    unlink_unused(bpy.context.view_layer.layer_collection, with_what_they_hang_from(placed))
    for layer in bpy.context.view_layer.layer_collection.children:
        reveal(layer)
    for item in found:
        item.hide_viewport = False
    if "apply_modifiers" in OPTIONS:
        realise(placed)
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
