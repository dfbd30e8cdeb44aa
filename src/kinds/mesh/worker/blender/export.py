"""Exports the open file's scene as FOLDER/model.glb. Run by Blender, with: -- FOLDER [apply_modifiers] [include_hidden] [scene]

The modules whose names start with blend_ lie beside it.
"""

import os
import sys

import bpy

sys.path.insert(0, os.path.dirname(__file__))
from blend_clips import finish_clips, prepare_clips
from blend_glb import read_glb, write_glb
from blend_objects import Objects, is_helper, untangle_parents
from blend_omissions import GEOMETRY, HIDDEN_INSTANCERS, REPEATED_LIGHTS, report_omissions
from blend_properties import keep_artists_properties
from blend_report import FOLDER, OPTIONS, Omission, report

UNCONVERTED = Omission("warning", "galley cannot follow the nodes of these materials, which may therefore look wrong",
                       "connect pictures and values straight to a Principled BSDF")
BUNDLED = "//bundled/"  # stage.cpp starts the path of a library that comes with Blender so.


def load_bundled_libraries():
    """Such a library is linked by its path on the artist's machine, and this Blender has a copy of its own."""
    for library in [each for each in bpy.data.libraries if each.filepath.replace("\\", "/").startswith(BUNDLED)]:
        name = library.filepath[len(BUNDLED):]
        library.filepath = os.path.join(bpy.utils.system_resource("DATAFILES"), "assets", name)
        if not os.path.isfile(library.filepath):
            raise LookupError(f"it links Blender's own library {name}, which this Blender lacks")
        library.reload()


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


def realise(items, found):
    """Makes objects of what only modifiers, particles and curves give, which the exporter would pass over."""
    def makes_instances(item):
        return item.instance_type in ("VERTS", "FACES") or any(
            each.type in ("NODES", "PARTICLE_SYSTEM") and each.show_viewport for each in item.modifiers)

    graph = bpy.context.evaluated_depsgraph_get()
    parents = set(filter(makes_instances, items))
    meshes, made, lights = {}, [], set()
    for each in graph.object_instances:
        if not (each.is_instance and each.parent.original in parents):
            continue
        if each.object.type == "LIGHT" and "scene" in OPTIONS:
            lights.add(each.object.name)
        elif each.object.type == "MESH":
            key = each.object.data.as_pointer()
            if key not in meshes:
                meshes[key] = bpy.data.meshes.new_from_object(each.object)
            made.append((each.parent.original, meshes[key], each.matrix_world.copy()))
    for name in sorted(lights):
        REPEATED_LIGHTS.add(name)
    curves = [item for item in items if item.type in ("CURVE", "FONT", "SURFACE") and item.modifiers]
    made += [(item, bpy.data.meshes.new_from_object(item.evaluated_get(graph)), item.matrix_world.copy()) for item in curves]
    for parent in sorted(parents & {each[0] for each in made}, key=lambda item: item.name_full):
        if parent.instance_type in ("VERTS", "FACES"):
            # Blender renders the children only at the vertices or faces, and would repeat the new ones there too.
            parent.instance_type = "NONE"
            found.update({child: False for child in parent.children_recursive
                          if child.type in GEOMETRY or child.instance_type == "COLLECTION"})
        if not parent.show_instancer_for_render:
            HIDDEN_INSTANCERS.add(parent.name)
            make_blank(parent)
    for parent, mesh, place in made:
        child = bpy.data.objects.new(parent.name, mesh)
        child.parent = parent
        child.matrix_parent_inverse = parent.matrix_world.inverted_safe() @ place
        parent.users_collection[0].objects.link(child)
    for item in curves:
        make_blank(item)


def realise_metaballs(items):
    """Metaballs of one family melt into one surface, which Blender gives to the first of them."""
    graph = bpy.context.evaluated_depsgraph_get()
    balls = [item for item in items if item.type == "META"]
    for item, mesh in [(item, mesh_of(item, graph)) for item in balls]:
        if mesh and mesh.polygons:
            child = bpy.data.objects.new(item.name, mesh)
            child.parent = item
            for collection in item.users_collection:
                collection.objects.link(child)
    for item in balls:
        make_blank(item)


def mesh_of(item, graph):
    try:
        return bpy.data.meshes.new_from_object(item.evaluated_get(graph))
    except RuntimeError:  # It has no geometry of its own.
        return None


def make_blank(item):
    if item.type == "MESH":
        item.data = bpy.data.meshes.new(item.name)
    elif item.type in ("CURVE", "FONT", "SURFACE"):
        item.data = bpy.data.curves.new(item.name, item.type)
        if item.type == "FONT":
            item.data.body = ""
    elif item.type == "META":
        item.data = bpy.data.metaballs.new(item.name)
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


def take_shading(mesh, modified):
    """Copies which edges and faces are smooth, if that is all in which `modified` differs. Returns whether it is."""
    def values(items, field, size=1):
        result = [0] * (size * len(items))
        items.foreach_get(field, result)
        return result

    def shape(each):
        return values(each.vertices, "co", 3), values(each.loops, "vertex_index"), values(each.edges, "vertices", 2)

    if shape(mesh) != shape(modified):
        return False
    mesh.edges.foreach_set("use_edge_sharp", values(modified.edges, "use_edge_sharp"))
    mesh.polygons.foreach_set("use_smooth", values(modified.polygons, "use_smooth"))
    return True


def is_auto_smooth(modifier):
    """From 4.1, Shade Auto Smooth adds this modifier."""
    group = modifier.node_group if modifier.type == "NODES" else None
    return group is not None and group.name.startswith(("Smooth by Angle", "Auto Smooth"))


def apply_modifiers(items):
    """The exporter's own way drops the shape keys of every mesh that has an armature."""
    def is_applied(modifier):
        return modifier.type != "ARMATURE" and modifier.show_viewport

    items = [item for item in items if item.type == "MESH" and any(map(is_applied, item.modifiers))]
    skins = [each for item in items for each in item.modifiers if each.type == "ARMATURE" and each.show_viewport]
    for skin in skins:
        skin.show_viewport = False
    only_smoothed = [item for item in items if item.data.shape_keys and
                     all(map(is_auto_smooth, filter(is_applied, item.modifiers)))]
    for item in only_smoothed:
        item.active_shape_key_index, item.show_only_shape_key = 0, True
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [bpy.data.meshes.new_from_object(item.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph)
              for item in items]
    for item, mesh in zip(items, meshes):
        if item in only_smoothed:
            item.show_only_shape_key = False
        if item not in only_smoothed or not take_shading(item.data, mesh):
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


def materials_of(items):
    return list({slot.material: None for item in items for slot in item.material_slots if slot.material})


def rewrite_materials(materials):
    from blend_materials import rewrite  # It needs NumPy, for which main() checks first.

    for material in materials:
        try:
            rewrite(material)
        except (AttributeError, LookupError, RuntimeError, StopIteration, TypeError, ValueError):
            UNCONVERTED.add(material.name)


def export():
    load_bundled_libraries()
    if bpy.context.mode != "OBJECT" and bpy.ops.object.mode_set.poll():
        bpy.ops.object.mode_set(mode="OBJECT")
    units = bpy.context.scene.unit_settings
    report("unit", 1 if units.system == "NONE" else f"{units.scale_length:.7g}")
    for armature in bpy.data.armatures:
        armature.pose_position = "POSE"
    before, placed = set(bpy.data.objects), []
    found = gather(bpy.context.scene.collection, False, False, {}, placed)
    hidden_helpers = {item for item, shows in found.items() if not shows and is_helper(item)}
    found.update(dict.fromkeys(hidden_helpers, True))
    # One that is in no instanced collection must stay in the view layer, though its own collection is hidden.
    instanced = {each for item in found if item.instance_type == "COLLECTION" and item.instance_collection
                 for each in item.instance_collection.all_objects} if hidden_helpers else set()
    placed += [item for item in found if item in hidden_helpers and item not in instanced]
    shown = [item for item, shows in found.items() if shows]
    untangle_parents(shown)
    unlink_unused(bpy.context.view_layer.layer_collection, with_what_they_hang_from(placed))
    for layer in bpy.context.view_layer.layer_collection.children:
        reveal(layer)
    for item in found:
        item.hide_viewport = False
    bpy.context.view_layer.update()
    objects = Objects(shown, hidden_helpers)
    report_omissions(shown, found)
    prepare_clips(shown, materials_of(shown))
    realise_metaballs(shown)
    if "apply_modifiers" in OPTIONS:
        realise(placed, found)
        apply_modifiers(shown)
    leave_out(found)
    seen = set()
    # Modifiers may have brought materials of their own, and instances have become objects.
    exported = [item for item in bpy.data.objects if found.get(item, item not in before)]
    materials = materials_of(exported)
    for material in materials:
        report_images(material.node_tree, seen)
    rewrite_materials(materials)
    keep_artists_properties([item for item in bpy.data.objects if item in found and not item.hide_render], materials)
    objects.mark()

    wanted = {"export_format": "GLB", "use_active_scene": True, "use_renderable": True, "export_apply": False,
              "export_all_influences": True, "export_cameras": "scene" in OPTIONS, "export_lights": "scene" in OPTIONS,
              "export_extras": True, "export_frame_range": False,
              # With the default, a mesh whose material does not show its colours gets white ones in their place.
              "export_vertex_color": "ACTIVE"}
    known = bpy.ops.export_scene.gltf.get_rna_type().properties.keys()
    bpy.ops.export_scene.gltf(filepath=os.path.join(FOLDER, "model.glb"),
                              **{name: value for name, value in wanted.items() if name in known})
    gltf, buffer = read_glb(os.path.join(FOLDER, "model.glb"))
    finish_clips(gltf, buffer)
    objects.finish(gltf)
    write_glb(os.path.join(FOLDER, "model.glb"), gltf, buffer)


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
