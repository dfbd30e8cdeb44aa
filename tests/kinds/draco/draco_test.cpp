#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <gmock/gmock.h>

#include "kinds/mesh/canonical.h"
#include "kinds/mesh/gltf_builder.h"
#include "kinds/mesh/import/model_formats.h"
#include "kinds/mesh/worker/draco_reader.h"
#include "support/fake_contexts.h"
#include "support/results.h"

namespace galley::test {
namespace {

using testing::HasSubstr;

/// A unit square of two triangles, each vertex's red being its X and its green its Y.
Bytes CompressSquare() {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const int colors = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
  const std::array<Float3, 4> points = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}};
  const std::array<std::array<std::uint8_t, 3>, 4> paint = {
      {{0, 0, 0}, {255, 0, 0}, {0, 255, 0}, {255, 255, 0}}};
  builder.SetAttributeValuesForFace(positions, draco::FaceIndex(0), points.data(), &points[1], &points[2]);
  builder.SetAttributeValuesForFace(positions, draco::FaceIndex(1), &points[2], &points[1], &points[3]);
  builder.SetAttributeValuesForFace(colors, draco::FaceIndex(0), paint.data(), &paint[1], &paint[2]);
  builder.SetAttributeValuesForFace(colors, draco::FaceIndex(1), &paint[2], &paint[1], &paint[3]);
  draco::EncoderBuffer buffer;
  EXPECT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
  return {buffer.buffer()->begin(), buffer.buffer()->end()};
}

Result<mesh::CanonicalMesh> ImportSquare(ByteSpan compressed,
                                         const std::string& ids = R"("POSITION":0,"COLOR_0":1)") {
  GltfBuilder gltf;
  gltf.top_level = R"("extensionsRequired":["KHR_draco_mesh_compression"],)";
  gltf.View(compressed);
  gltf.Add("accessors", R"("componentType":5126,"type":"VEC3","count":4)");
  gltf.Add("accessors", R"("componentType":5121,"normalized":true,"type":"VEC3","count":4)");
  gltf.Node(gltf.Add("meshes", R"("primitives":[{"attributes":{"POSITION":0,"COLOR_0":1},
      "extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{)" +
                                   ids + "}}}}]"));
  FakeImportContext context;
  context.source = gltf.Glb();
  if (const Status imported = mesh::ImportModel(ReadDracoGltf, context); !imported)
    return imported.GetError();
  return mesh::ReadCanonicalMesh(context.assets.back().product);
}

TEST(Draco, GivesTheMeshThatWasCompressed) {
  const mesh::Surface square = Ok(ImportSquare(CompressSquare())).surfaces.at(0);
  ASSERT_EQ(square.indices.size(), 6);
  for (std::size_t i = 0; i < 6; i += 3) {
    const auto corner = [&](std::size_t at) { return Widen(square.positions[square.indices[i + at]]); };
    EXPECT_EQ(Cross(corner(1) - corner(0), corner(2) - corner(0)), (Vector{0, 0, 1}));
  }
  ASSERT_EQ(square.positions.size(), 4);
  for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(square.colors.at(i), Narrow(Widen(square.positions[i]), 1));
}

TEST(Draco, DataThatIsCutShortOrLacksAnAttributeIsAnError) {
  const Bytes compressed = CompressSquare();
  EXPECT_THAT(ErrorOf(ImportSquare(ByteSpan(compressed).first(compressed.size() / 2))).message,
              HasSubstr("KHR_draco_mesh_compression cannot be decoded"));
  EXPECT_THAT(ErrorOf(ImportSquare(compressed, R"("POSITION":7)")).message, HasSubstr("names no attribute"));
}

}  // namespace
}  // namespace galley::test
