#include "kinds/mesh/gltf/stated_size.h"

#include <algorithm>
#include <set>

#include "base/try.h"
#include "kinds/mesh/gltf/constants.h"
#include "kinds/mesh/gltf/meshopt.h"
#include "kinds/mesh/gltf/morphs.h"
#include "kinds/mesh/import/model_builder.h"
#include "steps/input_limits.h"

namespace galley::mesh::gltf {
namespace {

class StatedSizes {
 public:
  explicit StatedSizes(const Json& root)
      : accessors_(root["accessors"].Items()), meshes_(root["meshes"].Items()), sizes_(meshes_.size()) {}

  void AddEveryMesh() {
    for (std::size_t mesh = 0; mesh < meshes_.size(); ++mesh) Add(SizeOf(mesh), 1, total_);
  }

  void AddNode(const Json& node) {
    const std::optional<std::size_t> mesh = node["mesh"].IndexInto("meshes", meshes_.size());
    if (!mesh) return;
    // A mesh that cannot deform is read once, however often it is placed.
    if (!node["skin"] && !HasMorphTargets(meshes_[*mesh])) {
      if (shared_.insert(*mesh).second) Add(SizeOf(*mesh), 1, total_);
      return;
    }
    const Json each = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    const std::uint64_t instances = std::max(
        {std::uint64_t{1}, Count(each["TRANSLATION"]), Count(each["ROTATION"]), Count(each["SCALE"])});
    Add(SizeOf(*mesh), instances, total_);
  }

  const ModelSize& Total() const { return total_; }

 private:
  static void Add(const ModelSize& part, std::uint64_t times, ModelSize& sum) {
    sum.vertices = CappedSum(sum.vertices, CappedProduct(part.vertices, times));
    sum.triangles = CappedSum(sum.triangles, CappedProduct(part.triangles, times));
  }

  std::uint64_t Count(const Json& accessor) const {
    const std::optional<std::size_t> index = accessor.IndexInto("accessors", accessors_.size());
    return index ? accessors_[*index]["count"].Whole() : 0;
  }

  const ModelSize& SizeOf(std::size_t mesh) {
    std::optional<ModelSize>& known = sizes_[mesh];
    if (known) return *known;
    ModelSize size;
    for (const Json& primitive : meshes_[mesh]["primitives"].Items()) {
      const std::uint64_t mode = primitive["mode"].Whole(kTriangles);
      const std::uint64_t vertices = mode < kTriangles ? 0 : Count(primitive["attributes"]["POSITION"]);
      const std::uint64_t corners =
          vertices > 0 && primitive["indices"] ? Count(primitive["indices"]) : vertices;
      // Primitives may share their vertices, and only those that one uses are copied for it.
      Add({std::min(vertices, corners), mode == kTriangles || corners < 3 ? corners / 3 : corners - 2}, 1,
          size);
    }
    return known.emplace(size);
  }

  std::vector<Json> accessors_;
  std::vector<Json> meshes_;
  std::vector<std::optional<ModelSize>> sizes_;
  std::set<std::size_t> shared_;
  ModelSize total_;
};

}  // namespace

Status CheckDecodedSize(const Json& root, JobContext& context) {
  std::uint64_t size = 0;
  for (const Json& view : root["bufferViews"].Items()) {
    if (const Json packing = MeshoptPacking(view))
      size = CappedSum(size, CappedProduct(packing["count"].Whole(), packing["byteStride"].Whole()));
  }
  return context.CheckLimit(Limit::kUnpackedBytes, size);
}

Status CheckStatedGeometry(const Json& root, const std::vector<Node>& nodes,
                           std::span<const std::size_t> scene, JobContext& context) {
  StatedSizes sizes(root.Unrecorded());
  if (nodes.empty()) sizes.AddEveryMesh();
  for (const std::size_t index : scene) sizes.AddNode(nodes[index].json.Unrecorded());
  GALLEY_TRY(root.Check());
  return sizes.Total().Check(context);
}

}  // namespace galley::mesh::gltf
