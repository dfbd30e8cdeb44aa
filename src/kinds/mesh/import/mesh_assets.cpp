#include "kinds/mesh/import/mesh_assets.h"

#include <fmt/format.h>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/import/collider_pieces.h"
#include "platform/large_pages.h"

namespace galley::mesh {
namespace {

// Flat normals and tangents can each give every corner a vertex of its own.
constexpr std::uint64_t kCookBytesPerTriangle = 400;

/// Makes room for the whole product first, because growing it step by step would copy it many times.
Bytes PackMesh(const CanonicalMesh& mesh) {
  constexpr std::size_t kSpare = 1024;
  std::size_t size = kSpare;
  const auto count = [&](const auto& values) { size += BytesOf(values).size() + sizeof(std::uint64_t); };
  for (const Surface& surface : mesh.surfaces) {
    count(surface.indices);
    ForEachAttribute(surface, count);
    for (const MorphDeltas& morph : surface.morphs) {
      for (const auto* deltas : {&morph.positions, &morph.normals, &morph.tangents}) count(*deltas);
    }
  }
  size += size / 64;
  Packer packer;
  packer.Writer().Reserve(size);
  PreferLargePages(packer.Writer().View().data(), size);
  packer(mesh);
  return packer.Writer().Take();
}

collision::Fit FitOf(WantedCollision wanted) {
  constexpr std::array kFits = {collision::Fit::kBox, collision::Fit::kHull, collision::Fit::kHulls,
                                collision::Fit::kMesh};
  assert(wanted != WantedCollision::kNone);
  return kFits.at(static_cast<std::size_t>(wanted) - 1);
}

Result<std::optional<WantedCollision>> WantedFor(const std::string& mesh, const CollisionSettings& settings) {
  const std::optional<std::string> word = settings.by_mesh.Get<std::string>(mesh);
  if (!word) return settings.wanted;
  const auto index = std::ranges::find(kCollisionNames, *word) - kCollisionNames.begin();
  if (index < std::ssize(kCollisionNames)) return std::optional(static_cast<WantedCollision>(index));
  return Invalid(fmt::format(R"(collision_of gives "{}" the value "{}")", mesh, *word),
                 fmt::format("write one of {}", fmt::join(kCollisionNames, ", ")));
}

/// Lists only the surface names that are used, so that a new material in one prop of a scene cooks no other.
class SurfaceNameList {
 public:
  explicit SurfaceNameList(std::vector<std::string>& names) : names_(names) {}

  std::uint32_t IndexOf(const std::string& name) {
    const auto [known, is_new] = indices_.try_emplace(name, static_cast<std::uint32_t>(names_.size()));
    if (is_new) names_.push_back(name);
    return known->second;
  }

 private:
  std::vector<std::string>& names_;
  std::map<std::string, std::uint32_t> indices_;
};

}  // namespace

std::vector<std::string> SurfaceNamesOf(std::span<const SourceMaterial> materials,
                                        const CollisionSettings& settings) {
  std::vector<std::string> names;
  names.reserve(materials.size());
  for (const SourceMaterial& material : materials) {
    const std::vector<CanonicalParameter>& parameters = material.canonical.parameters;
    const auto own = std::ranges::find_if(parameters, [](const CanonicalParameter& each) {
      return each.name == "surface" && each.type == ParameterType::kText;
    });
    names.push_back(ValidUtf8(settings.surfaces.Get<std::string>(material.name)
                                  .value_or(own != parameters.end() ? own->text : material.name)));
  }
  return names;
}

MeshAssets::MeshAssets(ImportContext& context, const CollisionSettings& settings, MeshMaterials materials)
    : context_(context), settings_(settings), materials_(std::move(materials)) {
  for (const MaterialUse& use : materials_.uses) {
    material_of_slot_.emplace(use.slot_name, slot_names_.size());
    slot_names_.push_back(use.slot_name);
  }
}

std::string MeshAssets::FreeName(const std::string& wanted) {
  std::string name = wanted;
  for (std::size_t ordinal = 2; !taken_.insert(name).second; ++ordinal)
    name = fmt::format("{}.{}", wanted, ordinal);
  return name;
}

Result<collision::CanonicalCollision> MeshAssets::CollisionOf(const std::string& name,
                                                              AssembledMesh& assembled) const {
  GALLEY_ASSIGN(const std::optional<WantedCollision> wanted, WantedFor(name, settings_));
  collision::CanonicalCollision collision{.most_hulls = settings_.most_hulls,
                                          .most_hull_vertices = settings_.most_vertices};
  if (wanted == WantedCollision::kNone) return collision;
  const CanonicalMesh& mesh = assembled.mesh;
  SurfaceNameList names(collision.surface_names);
  const auto surface_of_slot = [&](std::uint32_t slot) {
    return materials_.surface_names[material_of_slot_.at(mesh.material_slots[slot])];
  };

  // A shape with no material of its own is made of what its part is.
  const auto index_of = [&](std::uint32_t surface, const collision::Piece& piece) {
    const std::string own = surface != kNoSurface ? materials_.collider_surfaces[surface] : "default";
    const auto drawn = own == "default"
                           ? std::ranges::find_if(
                                 mesh.surfaces, [&](const Surface& each) { return each.part == piece.part; })
                           : mesh.surfaces.end();
    return names.IndexOf(drawn != mesh.surfaces.end() ? surface_of_slot(drawn->material_slot) : own);
  };
  collision.pieces = std::move(assembled.pieces);
  for (collision::Piece& piece : collision.pieces) {
    std::map<std::uint32_t, std::uint32_t> known;
    for (const std::span surfaces : {std::span(&piece.surface, 1), std::span(piece.surfaces)}) {
      for (std::uint32_t& surface : surfaces) {
        if (!known.contains(surface)) known.emplace(surface, index_of(surface, piece));
        surface = known.at(surface);
      }
    }
  }

  if (!wanted || mesh.surfaces.empty() ||
      !std::ranges::all_of(collision.pieces, &collision::Piece::is_trigger))
    return collision;
  collision::Piece& whole = collision.pieces.emplace_back(collision::Piece{.fit = FitOf(*wanted)});
  for (const Surface& surface : mesh.surfaces)
    AddTriangles(surface, names.IndexOf(surface_of_slot(surface.material_slot)), whole);
  whole.surface = whole.surfaces.front();
  return collision;
}

void MeshAssets::AddMesh(const std::string& name, const CanonicalMesh& mesh,
                         const std::optional<Reference>& skeleton, const Reference& collision) {
  const auto reference_to = [&](const std::string& slot) {
    return materials_.uses[material_of_slot_.at(slot)].reference;
  };
  ImportedAsset asset{.kind = Kind(kMeshKind), .name = name, .product = PackMesh(mesh)};
  for (const std::string& slot : mesh.material_slots) asset.references.push_back(reference_to(slot));
  if (mesh.has_skeleton) asset.references.push_back(skeleton.value());
  if (mesh.has_collision) asset.references.push_back(collision);
  for (const std::string& material : VariantOnlyMaterials(mesh)) {
    asset.references.push_back(reference_to(material));
    asset.references.back().use = ReferenceUse::kOnDemand;
  }
  asset.cook_memory = {asset.product.size() * 2};
  for (const Surface& surface : mesh.surfaces)
    asset.cook_memory += {surface.indices.size() / 3 * kCookBytesPerTriangle};
  context_.Add(std::move(asset));
}

Result<std::optional<placements::Body>> MeshAssets::Add(const std::string& name, AssembledMesh assembled,
                                                        const std::optional<Reference>& skeleton) {
  taken_.insert(name);
  GALLEY_ASSIGN(const collision::CanonicalCollision collision, CollisionOf(name, assembled));
  CanonicalMesh& mesh = assembled.mesh;
  mesh.has_collision = !collision.pieces.empty();
  const bool is_drawn = !mesh.surfaces.empty();
  Reference shapes{.kind = Kind(collision::kCollisionKind), .name = name};
  if (is_drawn && (name.empty() || name == "collision"))
    shapes.name = name.empty() ? "collision" : FreeName(name);
  if (is_drawn) AddMesh(name, mesh, skeleton, shapes);
  if (mesh.has_collision) {
    Bytes product = Pack(collision);
    const ByteSize memory{product.size() * 8};
    context_.Add(
        {.kind = shapes.kind, .name = shapes.name, .product = std::move(product), .cook_memory = memory});
  }
  if (!is_drawn && !mesh.has_collision) return std::optional<placements::Body>();
  return std::optional(
      placements::Body{is_drawn ? placements::BodyKind::kMesh : placements::BodyKind::kCollision, name});
}

void MeshAssets::WarnOfUnusedNames() const {
  for (const auto& [name, value] : settings_.by_mesh.values) {
    if (!taken_.contains(name))
      context_.Warn(fmt::format(R"(collision_of names "{}", which is no mesh of this model)", name),
                    "`galley list` shows its meshes");
  }
}

}  // namespace galley::mesh
