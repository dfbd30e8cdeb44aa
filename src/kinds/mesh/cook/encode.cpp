#include "kinds/mesh/cook/encode.h"

#include <limits>
#include <map>
#include <set>

#include "base/try.h"
#include "kinds/mesh/cook/encode_level.h"
#include "kinds/mesh/cook/growing_box.h"
#include "kinds/skeleton/properties.h"

namespace galley::mesh {
namespace {

mesh_layout::Blob AppendName(ByteWriter& file, const std::string& name) {
  return AppendTable(file, Bytes(name.begin(), name.end()));
}

Bounds BoundsOf(const GrowingBox<3>& extent, Float3 when_empty = {}) {
  return extent.IsEmpty() ? Bounds{when_empty, when_empty} : Bounds{extent.min, extent.max};
}

void AppendPartsAndSlots(const CanonicalMesh& mesh, std::span<const Level> levels,
                         mesh_layout::Header& header, ByteWriter& file) {
  GrowingBox<3> whole;
  std::vector<GrowingBox<3>> of_part(mesh.parts.size());
  std::vector<GrowingBox<3>> of_slot(mesh.material_slots.size());
  for (const Level& level : levels) {
    for (const PackedSurface& surface : level.surfaces) {
      GrowingBox<3> extent;
      for (const Float3& position : surface.positions) extent.Include(position);
      const Surface& source = mesh.surfaces[surface.source];
      for (GrowingBox<3>* each : {&whole, &of_part[source.part], &of_slot[source.material_slot]})
        each->Include(extent);
    }
  }
  header.bounds = BoundsOf(whole);

  std::vector<mesh_layout::Part> parts;
  for (const Part& part : mesh.parts) {
    parts.push_back({AppendName(file, part.name), part.parent.value_or(mesh_layout::kNone),
                     part.joint.value_or(mesh_layout::kNone), part.pivot, part.axes,
                     BoundsOf(of_part[parts.size()], part.pivot)});
  }
  header.parts = AppendTable(file, parts);
  std::vector<mesh_layout::Slot> slots;
  for (const std::string& name : mesh.material_slots)
    slots.push_back({AppendName(file, name), BoundsOf(of_slot[slots.size()])});
  header.slots = AppendTable(file, slots);
}

void AppendRig(const CanonicalMesh& mesh, mesh_layout::Header& header, ByteWriter& file) {
  if (mesh.has_skeleton) header.skeleton_slot = static_cast<std::uint32_t>(mesh.material_slots.size());
  header.bindings = AppendTable(file, mesh.bindings);
  std::vector<mesh_layout::MorphTarget> targets;
  for (const MorphTarget& target : mesh.morph_targets)
    targets.push_back({AppendName(file, target.name), target.part, target.weight});
  header.morph_targets = AppendTable(file, targets);
}

bool NeedsAdditions(const CanonicalMesh& mesh) {
  return !mesh.properties.empty() || !mesh.variants.empty() || mesh.has_collision ||
         std::ranges::any_of(mesh.parts, [](const Part& part) { return !part.properties.empty(); }) ||
         std::ranges::any_of(mesh.surfaces, &Surface::ignores_colors);
}

mesh_layout::Table<mesh_layout::Variant> AppendVariants(const CanonicalMesh& mesh, ByteWriter& file) {
  std::map<std::string, std::uint32_t> references;
  std::uint32_t next = 0;
  for (const std::string& name : mesh.material_slots) references.emplace(name, next++);
  if (mesh.has_skeleton) ++next;
  if (mesh.has_collision) ++next;
  for (const std::string& name : VariantOnlyMaterials(mesh)) references.emplace(name, next++);

  std::vector<mesh_layout::Variant> variants;
  for (const MaterialVariant& variant : mesh.variants) {
    std::vector<mesh_layout::VariantMaterial> materials;
    for (const VariantMaterial& each : variant.materials)
      materials.push_back({each.material_slot, references.at(each.material)});
    variants.push_back({AppendName(file, variant.name), AppendTable(file, materials)});
  }
  return AppendTable(file, variants);
}

mesh_layout::Additions AppendAdditions(const CanonicalMesh& mesh, ByteWriter& file) {
  PropertyWriter properties(file);
  for (std::uint32_t i = 0; i < mesh.parts.size(); ++i) properties.Add(i, mesh.parts[i].properties);
  properties.Add(property_layout::kWholeModel, mesh.properties);
  std::set<std::uint32_t> slots;
  for (const Surface& surface : mesh.surfaces) {
    if (surface.ignores_colors) slots.insert(surface.material_slot);
  }
  const auto after_skeleton =
      static_cast<std::uint32_t>(mesh.material_slots.size() + (mesh.has_skeleton ? 1 : 0));
  return {properties.Finish(), AppendVariants(mesh, file),
          AppendTable(file, std::vector<std::uint32_t>(slots.begin(), slots.end())),
          mesh.has_collision ? after_skeleton : mesh_layout::kNone};
}

}  // namespace

Result<Bytes> Encode(const CanonicalMesh& mesh, std::span<const Level> levels, const VertexLayout& layout,
                     const Space& space, const Threads& threads) {
  mesh_layout::Header header{.space = space};
  ByteWriter file;
  file.Write(header);
  if (NeedsAdditions(mesh)) {
    file.Write(mesh_layout::Additions());
    file.Overwrite(sizeof(header), AppendAdditions(mesh, file));
  } else {
    header.tag.version = mesh_layout::kVersionWithoutAdditions;
  }
  std::vector<VertexAttribute> attributes;
  for (const LaidOutAttribute& attribute : layout.attributes) attributes.push_back(attribute.stored);
  header.attributes = AppendTable(file, attributes);
  header.strides = AppendTable(file, layout.strides);
  header.lods = AppendTable(file, std::vector<mesh_layout::Lod>(levels.size()));
  AppendPartsAndSlots(mesh, levels, header, file);
  AppendRig(mesh, header, file);

  std::vector<ByteWriter> blocks(levels.size());
  std::vector<mesh_layout::Lod> lods(levels.size());
  threads.ForEach(levels.size(),
                  [&](std::size_t i) { lods[i] = EncodeLevel(mesh, levels[i], layout, blocks[i]); });
  for (std::size_t i = levels.size(); i-- > 0;) {
    lods[i].block = AppendTable(file, blocks[i].Take());
    file.Overwrite(header.lods.offset + i * sizeof(lods[i]), lods[i]);
  }
  if (file.Size() > std::numeric_limits<std::uint32_t>::max())
    return Unsupported("the cooked mesh would be larger than 4 GB", "export it as several models");
  header.file_size = static_cast<std::uint32_t>(file.Size());
  file.Overwrite(0, header);
  GALLEY_TRY(MeshView::Open(file.View()));
  return file.Take();
}

}  // namespace galley::mesh
