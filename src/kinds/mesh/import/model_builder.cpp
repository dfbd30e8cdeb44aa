#include "kinds/mesh/import/model_builder.h"

#include <fmt/core.h>

#include "base/try.h"
#include "kinds/mesh/import/unique_names.h"

namespace galley::mesh {
namespace {

// Flat normals and tangents can each give every corner a vertex of its own.
constexpr std::uint64_t kCookBytesPerTriangle = 400;

template <typename Value>
bool ZeroNonFinite(std::vector<Value>& values) {
  bool found = false;
  for (Value& value : values) {
    for (float& number : value) {
      found = found || !std::isfinite(number);
      number = std::isfinite(number) ? number + 0.0F : 0.0F;
    }
  }
  return found;
}

}  // namespace

std::size_t ModelBuilder::AddImage(SourceImage image) {
  images_.push_back(std::move(image));
  return images_.size() - 1;
}

std::size_t ModelBuilder::AddMaterial(SourceMaterial material) {
  materials_.push_back(std::move(material));
  return materials_.size() - 1;
}

Result<std::uint32_t> ModelBuilder::AddPart(std::string name, std::optional<std::uint32_t> parent,
                                            const Affine& frame) {
  if (!FitsFloat(frame.x) || !FitsFloat(frame.y) || !FitsFloat(frame.z) || !FitsFloat(frame.origin)) {
    return Invalid("its transform is NaN or infinite", "reset the object's transform, then export again");
  }
  const Float3 x = Narrow(frame.x);
  const Float3 y = Narrow(frame.y);
  const Float3 z = Narrow(frame.z);
  mesh_.parts.push_back({std::move(name),
                         parent,
                         Narrow(frame.origin),
                         {x[0], x[1], x[2], y[0], y[1], y[2], z[0], z[1], z[2]}});
  return static_cast<std::uint32_t>(mesh_.parts.size() - 1);
}

Status ModelBuilder::AddSurface(Surface surface, std::size_t material) {
  if (context_.IsCancelled()) return Cancelled();
  if (surface.indices.empty()) return {};
  triangles_ += surface.indices.size() / 3;
  if (triangles_ > kMaxTriangles) {
    return Unsupported(
        fmt::format("the model has more than {} triangles, counting every instance", kMaxTriangles),
        "export it as several models");
  }
  ZeroBrokenNumbers(surface);
  for (const TextureBinding& binding : materials_[material].canonical.textures) {
    if (binding.role == texture_role::kNormal) surface.tangent_uv_set = binding.uv_set;
  }
  const auto next_slot = static_cast<std::uint32_t>(slot_of_material_.size());
  surface.material_slot = slot_of_material_.emplace(material, next_slot).first->second;
  mesh_.surfaces.push_back(std::move(surface));
  return {};
}

void ModelBuilder::ZeroBrokenNumbers(Surface& surface) {
  for (std::vector<Float2>& uvs : surface.uvs) {
    if (ZeroNonFinite(uvs)) Warn("some UVs are NaN or infinite, and are set to 0", "unwrap the model again");
  }
  if (ZeroNonFinite(surface.colors)) {
    Warn("some vertex colours are NaN or infinite, and are set to 0", "paint them again, or remove them");
  }
}

void ModelBuilder::Warn(const std::string& message, std::string help) {
  if (said_.insert(message).second) context_.Warn(message, std::move(help));
}

void ModelBuilder::Note(const std::string& message, std::string help) {
  if (said_.insert(message).second) context_.Note(message, std::move(help));
}

void ModelBuilder::WarnOfPointsAndLines() {
  has_points_or_lines_ = true;
  Warn("points and lines are skipped", "delete loose vertices and edges, or turn them into faces");
}

void ModelBuilder::WarnOfMorphTargets() {
  Warn("morph targets are dropped, and the base shape is cooked",
       "apply the shape that you want, or export without them");
}

void ModelBuilder::WarnOfDroppedAttribute(std::string_view attribute) {
  Warn(fmt::format("the vertex attribute {} is dropped", attribute),
       "a mesh keeps two UV sets and one set of colours: remove the rest, or put this one first");
}

void ModelBuilder::NoteRestPose() {
  Note("a skinned model is cooked in its rest pose, without its skeleton or clips", {});
}

Status ModelBuilder::Finish() {
  if (mesh_.surfaces.empty() && has_points_or_lines_)
    return Invalid("the model has only points or lines, and no triangles",
                   "turn them into faces, or have galley.toml ignore the file");
  if (mesh_.surfaces.empty()) {
    return Invalid("the model has no triangles",
                   "export it with its meshes selected and visible, or have galley.toml ignore the file");
  }
  std::vector<std::string> part_names;
  for (const Part& part : mesh_.parts) part_names.push_back(part.name);
  part_names = UniqueNames(std::move(part_names), "part");
  for (std::size_t i = 0; i < part_names.size(); ++i) mesh_.parts[i].name = std::move(part_names[i]);

  const std::vector<std::string> material_names = AddMaterials(context_, materials_, images_);
  mesh_.material_slots.resize(slot_of_material_.size());
  for (const auto& [material, slot] : slot_of_material_)
    mesh_.material_slots[slot] = material_names[material];

  ImportedAsset asset{.kind = Kind(kMeshKind), .product = Pack(mesh_)};
  for (const std::string& name : mesh_.material_slots)
    asset.references.push_back({.kind = Kind(kMaterialKind), .name = name});
  asset.cook_memory = {asset.product.size() * 2 + triangles_ * kCookBytesPerTriangle};
  context_.Add(std::move(asset));
  return {};
}

}  // namespace galley::mesh
