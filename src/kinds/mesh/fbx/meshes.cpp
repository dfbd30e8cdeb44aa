#include "kinds/mesh/fbx/meshes.h"

#include "base/try.h"
#include "kinds/mesh/fbx/textures.h"
#include "steps/input_limits.h"

namespace galley::mesh::fbx {
namespace {

std::vector<const Object*> MeshesOf(const Object& model) {
  if (model.record->Child("Vertices") && model.record->Child("PolygonVertexIndex")) return {&model};
  return model.Sources("Geometry", "Mesh");
}

/// Reads all of a mesh but its vertices, which take long enough to be worth decoding in parallel.
Status Prepare(const Document& document, ModelBuilder& model, Mesh& mesh) {
  const Object& node = *mesh.first_node;
  std::vector<std::string_view> sampled;
  AddSampledUvSets(node, sampled);
  for (const Object* material : node.Sources("Material")) AddSampledUvSets(*material, sampled);
  mesh.layers = ChooseLayers(*mesh.object, node.name, sampled, model);
  GALLEY_ASSIGN(mesh.skin, ReadSkin(*mesh.object, node.name, model));
  GALLEY_ASSIGN(mesh.shapes, ReadShapes(*mesh.object, document));
  return {};
}

Status CheckSize(std::span<const Mesh> meshes, JobContext& context) {
  ModelSize size;
  std::uint64_t morph_bytes = 0;
  for (const Mesh& mesh : meshes) {
    // The instances of a mesh that cannot deform share it.
    const std::uint64_t copies = mesh.IsDeformed() ? mesh.instances : 1;
    for (const PolygonSurface& each : mesh.geometry.polygons.surfaces) {
      const std::uint64_t vertices = each.points.size() * copies;
      size.vertices += vertices;
      size.triangles += each.surface.indices.size() / 3 * copies;
      // A shape that moves one vertex of a surface has a delta for all of them.
      morph_bytes = CappedSum(morph_bytes, CappedProduct(vertices, mesh.shapes.size() * sizeof(Float3)));
    }
  }
  GALLEY_TRY(size.Check(context));
  return context.CheckLimit(Limit::kUnpackedBytes, morph_bytes);
}

}  // namespace

Result<Meshes> ReadMeshes(const Document& document, std::span<const Node> nodes, ModelBuilder& model,
                          JobContext& context) {
  Meshes read;
  std::map<const Object*, std::size_t> index_of;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (const Object* object : MeshesOf(*nodes[node].object)) {
      const auto [known, is_new] = index_of.emplace(object, read.meshes.size());
      if (is_new) read.meshes.push_back({object, nodes[node].object});
      ++read.meshes[known->second].instances;
      read.instances.push_back({node, known->second});
    }
  }
  for (Mesh& mesh : read.meshes) {
    if (const Status prepared = Prepare(document, model, mesh); !prepared)
      return Within(mesh.first_node->Place(), prepared.GetError());
  }

  const bool cuts_from_first_corner = document.IsFromBlender() || document.GetWriter() == Writer::kMax;
  const QuadCut quad_cut = cuts_from_first_corner ? QuadCut::kFromFirstCorner : QuadCut::kShorter;
  std::vector<Status> results(read.meshes.size());
  context.ParallelFor(read.meshes.size(), [&](std::size_t i) {
    Result<Geometry> geometry = DecodeGeometry(read.meshes[i].layers, quad_cut, context);
    if (geometry) {
      read.meshes[i].geometry = *std::move(geometry);
    } else {
      results[i] = Within(read.meshes[i].first_node->Place(), geometry.GetError());
    }
  });
  if (context.IsCancelled()) return Cancelled();
  for (const Status& result : results) GALLEY_TRY(result);
  GALLEY_TRY(CheckSize(read.meshes, context));
  return read;
}

}  // namespace galley::mesh::fbx
