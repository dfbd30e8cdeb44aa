#include <nlohmann/json.hpp>

#include "formats/bvh/bvh_layout.h"
#include "galley/exporter.h"
#include "galley/module.h"
#include "geometry/engine_space.h"
#include "geometry/triangles.h"
#include "geometry/trs.h"
#include "kinds/bake/obj_text.h"
#include "kinds/bake/scene.h"
#include "steps/json_file.h"

namespace galley {
namespace {

static_assert(BoxTree::kDeepest <= bvh_layout::kDeepest);

RecordTable<bvh_layout::Node> AppendTree(ByteWriter& file, const BoxTree& tree) {
  std::vector<bvh_layout::Node> nodes(tree.nodes.size());
  std::ranges::transform(tree.nodes, nodes.begin(), [](const BoxTree::Node& node) {
    return bvh_layout::Node{{node.box.min, node.box.max}, node.first, node.count};
  });
  return AppendTable(file, nodes);
}

struct MeshTree {
  bake::Soup soup;
  BoxTree tree;
};

bvh_layout::Mesh AppendMesh(ByteWriter& file, const MeshTree& built, const bake::SceneMesh& mesh) {
  const bake::Soup& soup = built.soup;
  std::vector<bvh_layout::Triangle> triangles(built.tree.order.size());
  std::ranges::transform(built.tree.order, triangles.begin(), [&](std::size_t i) {
    return bvh_layout::Triangle{{soup.indices[3 * i], soup.indices[3 * i + 1], soup.indices[3 * i + 2]},
                                soup.surfaces[i]};
  });
  std::vector<bvh_layout::Surface> surfaces(mesh.canonical.surfaces.size());
  std::ranges::transform(mesh.canonical.surfaces, surfaces.begin(), [&](const mesh::Surface& surface) {
    return bvh_layout::Surface{surface.part,
                               surface.material_slot | (mesh.is_collision ? bvh_layout::kCollisionBit : 0)};
  });
  return {AppendTree(file, built.tree), AppendTable(file, triangles), AppendTable(file, soup.positions),
          AppendTable(file, surfaces)};
}

/// Meshes stay in canonical space, and each instance's transform takes them to the engine's.
class BvhCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    StepInfo info = BakeStepInfo(BvhView::kKind);
    info.settings = SpecsOf<SpaceSettings>();
    return info;
  }

  Result<Bytes> Cook(CookContext& context) const override {
    GALLEY_ASSIGN(const bake::Scene scene, bake::Scene::Of(context));
    GALLEY_ASSIGN(const Space space, ChosenSpace(context.GetSettings()));
    std::vector<MeshTree> trees(scene.meshes.size());
    context.ParallelFor(trees.size(), [&](std::size_t i) {
      trees[i].soup = bake::Soup::Of(scene.meshes[i].canonical);
      trees[i].tree = TreeOfTriangles(trees[i].soup.positions, trees[i].soup.indices);
    });
    if (context.IsCancelled()) return Cancelled();
    context.SetProgress(0.8F);

    const Affine axes = ToSpace(space);
    std::vector<Box> boxes(scene.instances.size());
    std::ranges::transform(scene.instances, boxes.begin(), [&](const bake::Instance& each) {
      return trees[each.mesh].tree.nodes.front().box.MovedBy(axes * each.to_level);
    });
    const BoxTree top = BoxTree::Build(boxes, 1);
    std::vector<bvh_layout::Instance> instances(boxes.size());
    std::ranges::transform(top.order, instances.begin(), [&](std::size_t i) {
      const bake::Instance& each = scene.instances[i];
      return bvh_layout::Instance{scene.recipe.level.actors[each.actor].id, each.id,
                                  ToRows(axes * each.to_level), static_cast<std::uint32_t>(each.mesh)};
    });

    ByteWriter file;
    bvh_layout::Header header;
    if (std::ranges::none_of(scene.meshes, &bake::SceneMesh::is_collision))
      header.tag.version = bvh_layout::kVersionWithoutCollision;
    file.Write(header);
    header.nodes = AppendTree(file, top);
    header.instances = AppendTable(file, instances);
    std::vector<bvh_layout::Mesh> meshes(trees.size());
    for (std::size_t i = 0; i < trees.size(); ++i) meshes[i] = AppendMesh(file, trees[i], scene.meshes[i]);
    header.meshes = AppendTable(file, meshes);
    return FinishFile(file, header);
  }
};

class BvhExporter final : public Exporter {
 public:
  Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const BvhView bvh, BvhView::Open(asset.bytes));
    const auto header = LoadAt<bvh_layout::Header>(asset.bytes, 0);
    return nlohmann::ordered_json{
        {"bounds", {{"min", AsPrinted(bvh.GetBounds().min)}, {"max", AsPrinted(bvh.GetBounds().max)}}},
        {"instances", header.instances.count},
        {"meshes", header.meshes.count}};
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension != "obj")
      return Unsupported("a BVH cannot be exported as ." + options.extension, "use .obj");
    GALLEY_ASSIGN(const BvhView bvh, BvhView::Open(asset.bytes));
    Bytes text;
    bvh.Overlap(bvh.GetBounds(), [&](const LevelTriangle& triangle) {
      bake::AppendObjFace(triangle.corners, text);
      return true;
    });
    return text;
  }
};

}  // namespace

Module MakeBvhModule() {
  return {.cooker = std::make_shared<BvhCooker>(),
          .exporter = std::make_shared<BvhExporter>(),
          .look = {0xb08968, "M3 4h18v16H3zM6 7h6v5H6zM14 12h4v5h-4z"},
          .bake = std::make_shared<LevelBakeInfo>(
              LevelBakeInfo{.table = "bvh",
                            .help = "Bakes a tree of the static triangles, for rays and overlap tests.",
                            .listed_as = LevelBake::kBvh,
                            .subject = BakeSubject::kColliders})};
}

}  // namespace galley
