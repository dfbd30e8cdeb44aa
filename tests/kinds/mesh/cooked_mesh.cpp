#include "kinds/mesh/cooked_mesh.h"

#include <stdexcept>

#include "base/try.h"
#include "support/fake_contexts.h"
#include "support/kind_modules.h"

namespace galley::test {

const ImportedAsset& Imported::Get(std::string_view kind, std::string_view name) const {
  for (const ImportedAsset& asset : assets) {
    if (asset.kind.Name() == kind && asset.name == name) return asset;
  }
  throw std::runtime_error("no such asset: " + std::string(name));
}

std::vector<std::string> Imported::Names(std::string_view kind) const {
  std::vector<std::string> names;
  for (const ImportedAsset& asset : assets) {
    if (asset.kind.Name() == kind) names.push_back(asset.name);
  }
  return names;
}

Bytes ToBytes(std::string_view text) {
  return {text.begin(), text.end()};
}

Result<Imported> ImportWith(const Importer& importer, std::string extension, Bytes source, Files files,
                            Settings settings) {
  FakeImportContext context;
  context.extension = std::move(extension);
  context.source = std::move(source);
  context.files = std::move(files);
  context.settings = std::move(settings);
  GALLEY_TRY(importer.Import(context));
  return Imported{std::move(context.assets), std::move(context.warnings), std::move(context.notes)};
}

Result<Imported> ImportGltf(Bytes source, Files files, Settings settings) {
  return ImportWith(*MakeMeshModule().importers.front(), "glb", std::move(source), std::move(files),
                    std::move(settings));
}

CookedMesh::CookedMesh(const Imported& model, Settings settings, std::string_view name) {
  FakeCookContext context;
  context.product = model.Get("mesh", name).product;
  context.settings = std::move(settings);
  bytes = Ok(MakeMeshModule().cooker->Cook(context));
  warnings = context.warnings;
  notes = context.notes;
}

VertexFormat CookedMesh::Format(VertexSemantic semantic) const {
  const auto attribute = View().FindAttribute(semantic);
  if (!attribute) throw std::runtime_error("the mesh lacks the attribute");
  return attribute->format;
}

std::vector<Float4> CookedMesh::Corners(VertexSemantic semantic, std::uint32_t level) const {
  const MeshView view = View();
  const MeshLod lod = view.Lod(level);
  const auto attribute = view.FindAttribute(semantic);
  if (!attribute) throw std::runtime_error("the mesh lacks the attribute");
  const std::size_t stride = view.Stride(attribute->stream);
  Bytes vertices(lod.VertexCount() * stride);
  Ok(lod.DecodeVertices(attribute->stream, vertices));
  std::vector<std::uint32_t> indices(lod.IndexCount());
  Ok(lod.DecodeIndices(indices));
  std::vector<Float4> corners;
  corners.reserve(indices.size());
  for (const std::uint32_t index : indices)
    corners.push_back(attribute->Read(ByteSpan(vertices).subspan(index * stride)));
  return corners;
}

double CookedMesh::SignedVolume() const {
  const auto points = Corners(VertexSemantic::kPosition);
  double volume = 0;
  for (std::size_t i = 0; i < points.size(); i += 3) {
    volume += Dot(Widen(points[i]), Cross(Widen(points[i + 1]), Widen(points[i + 2]))) / 6;
  }
  return volume;
}

Vector CookedMesh::VectorArea() const {
  const auto points = Corners(VertexSemantic::kPosition);
  Vector area;
  for (std::size_t i = 0; i < points.size(); i += 3) {
    const Vector origin = Widen(points[i]);
    area = area + Cross(Widen(points[i + 1]) - origin, Widen(points[i + 2]) - origin) * 0.5;
  }
  return area;
}

}  // namespace galley::test
