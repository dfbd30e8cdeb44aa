#include <gmock/gmock.h>

#include <algorithm>

#include "base/hash.h"
#include "kinds/mesh/cooked_mesh.h"
#include "kinds/mesh/gltf_builder.h"
#include "support/kind_modules.h"

namespace galley::test {
namespace {

using testing::Each;

Imported Triangles(const std::vector<float>& positions, const std::vector<float>& uvs = {}) {
  GltfBuilder gltf;
  gltf.Node(gltf.Mesh(positions, uvs.empty() ? "" : Member("TEXCOORD_0", gltf.Floats(uvs, 2))));
  return Ok(ImportGltf(gltf.Glb()));
}

float Highest(const CookedMesh& cooked, VertexSemantic semantic) {
  return std::ranges::max(cooked.Corners(semantic))[0];
}

/// Two triangles that meet along x = 0, with the picture upright on the right and mirrored on the left.
Imported Butterfly() {
  return Triangles({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, -1, 0, 0},
                   {0, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 1});
}

TEST(MeshCook, WeldsEqualCornersAndKeepsHardEdges) {
  GltfBuilder gltf;
  gltf.Node(gltf.UnitCube());
  const CookedMesh cooked(Ok(ImportGltf(gltf.Glb())));
  EXPECT_EQ(cooked.View().Lod(0).VertexCount(), 24);
  EXPECT_EQ(cooked.View().Lod(0).IndexSize(), 2);
}

TEST(MeshCook, SplitsVerticesAtAMirroredSeam) {
  const CookedMesh cooked(Butterfly());
  EXPECT_EQ(cooked.View().Lod(0).VertexCount(), 6);
  EXPECT_EQ(std::ranges::count(cooked.Corners(VertexSemantic::kTangent), Float4{1, 0, 0, 1}), 3);
  EXPECT_EQ(std::ranges::count(cooked.Corners(VertexSemantic::kTangent), Float4{-1, 0, 0, -1}), 3);
}

TEST(MeshCook, WeighsTangentsByCornerAngle) {
  // At the origin, U rises along (1, 0) in a corner of 90 degrees, and along (1, -1) in one of 45.
  const CookedMesh cooked(Triangles({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, -1, 1, 0},
                                    {0, 0, 1, 0, 0, -1, 0, 0, 0, -1, -1, 0}));
  const auto points = cooked.Corners(VertexSemantic::kPosition);
  const Float4 tangent =
      cooked.Corners(VertexSemantic::kTangent).at(std::ranges::find(points, Float4{}) - points.begin());
  EXPECT_NEAR(tangent[1] / tangent[0], -0.7071 / (2 + 0.7071), 0.01);
}

TEST(MeshCook, GivesUnitTangentsWhereUvsOrPositionsHaveNoArea) {
  const CookedMesh cooked(Triangles({0, 0, 0, 1, 0, 0, 0, 1, 0, 2, 2, 2, 2, 2, 2, 2, 2, 2},
                                    {0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1}));
  const auto normals = cooked.Corners(VertexSemantic::kNormal);
  const auto tangents = cooked.Corners(VertexSemantic::kTangent);
  for (std::size_t i = 0; i < tangents.size(); ++i) {
    EXPECT_NEAR(Dot(Widen(tangents[i]), Widen(tangents[i])), 1, 0.02);
    EXPECT_NEAR(Dot(Widen(tangents[i]), Widen(normals[i])), 0, 0.02);
  }
}

TEST(MeshCook, KeepsTiledUvsAsFloatsWithinTheError) {
  const CookedMesh cooked(Triangles({0, 0, 0, 1, 0, 0, 0, 1, 0}, {-100, 0, 199.1234F, 0, 0, 200}));
  EXPECT_EQ(cooked.Format(VertexSemantic::kUv0), VertexFormat::kFloat32x2);
  EXPECT_NEAR(Highest(cooked, VertexSemantic::kUv0), 199.1234F, 1.0 / 32768);
}

TEST(MeshCook, KitPiecesOfAnySizeMeetExactly) {
  const CookedMesh tile(Triangles({0.3F, 0, 0, 1.2345F, 0, 0, 0.3F, 1, 0}));
  const CookedMesh floor(Triangles({-77.7F, 0, 0, 1.2345F, 0, 0, 0, 50, 0}));
  EXPECT_EQ(tile.Format(VertexSemantic::kPosition), VertexFormat::kUint16x4);
  EXPECT_EQ(floor.Format(VertexSemantic::kPosition), VertexFormat::kFloat32x3);
  EXPECT_EQ(Highest(tile, VertexSemantic::kPosition), Highest(floor, VertexSemantic::kPosition));
  EXPECT_NEAR(Highest(tile, VertexSemantic::kPosition), 1.2345, 0.0001);
}

TEST(MeshCook, ATinyMeshKeepsItsShape) {
  const CookedMesh cooked(Triangles({0, 0, 0, 3e-5F, 0, 0, 0, 1e-5F, 0}));
  EXPECT_NEAR(Highest(cooked, VertexSemantic::kPosition), 3e-5, 3e-8);
}

TEST(MeshCook, SettingsChooseFormats) {
  Settings settings;
  settings.Set("position_error", 0.0);
  settings.Set("normal_error", 0.01);
  settings.Set("vertex_layout", "position normal");
  const CookedMesh cooked(Triangles({0, 0, 0, 1.2345F, 0, 0, 0, 1, 0}), settings);
  EXPECT_EQ(Highest(cooked, VertexSemantic::kPosition), 1.2345F);
  EXPECT_EQ(cooked.Format(VertexSemantic::kNormal), VertexFormat::kSnorm16x4);
  EXPECT_FALSE(cooked.View().FindAttribute(VertexSemantic::kTangent));
}

TEST(MeshCook, KeepsColoursAndASecondUvSet) {
  GltfBuilder gltf;
  const std::string colors = Member("COLOR_0", gltf.Floats({1, 0, 0, 1, 0, 0, 1, 0, 0}, 3));
  gltf.Node(gltf.Triangle(colors + ',' + Member("TEXCOORD_1", gltf.Floats({2, 3, 2, 3, 2, 3}, 2))));
  const CookedMesh cooked(Ok(ImportGltf(gltf.Glb())));
  EXPECT_THAT(cooked.Corners(VertexSemantic::kColor), Each(Float4{1, 0, 0, 1}));
  EXPECT_THAT(cooked.Corners(VertexSemantic::kUv1), Each(Float4{2, 3, 0, 0}));
}

TEST(MeshCook, WidensIndicesPast65535Vertices) {
  std::vector<float> positions;
  for (int i = 0; i < 21846; ++i) {
    const auto z = static_cast<float>(i);
    positions.insert(positions.end(), {0, 0, z, 1, 0, z, 0, 1, z});
  }
  const CookedMesh cooked(Triangles(positions));
  EXPECT_EQ(cooked.View().Lod(0).IndexSize(), 4);
  std::vector<std::uint16_t> narrow(cooked.View().Lod(0).IndexCount());
  EXPECT_FALSE(cooked.View().Lod(0).DecodeIndices(narrow));
  EXPECT_EQ(cooked.VectorArea().z, 21846 / 2);
}

// When this changes, raise the cooker's version.
TEST(MeshCook, BytesArePinned) {
  EXPECT_EQ(Hash::Of(CookedMesh(Butterfly()).bytes).ToString(), "ad070acc330e4bfb2d63cdd1c67eb7b4");
}

TEST(MeshExport, GlbImportsAsTheSameMesh) {
  const CookedMesh cooked(Butterfly());
  const Bytes glb = Ok(MakeMeshModule().exporter->Export({cooked.bytes}, {"glb"}));
  const CookedMesh again(Ok(ImportGltf(glb)));
  for (const auto semantic : {VertexSemantic::kPosition, VertexSemantic::kTangent, VertexSemantic::kUv0}) {
    EXPECT_THAT(again.Corners(semantic), testing::UnorderedElementsAreArray(cooked.Corners(semantic)));
  }
}

TEST(MeshExport, RefusesOtherFormatsAndMissingLevels) {
  const CookedMesh cooked(Butterfly());
  const auto exporter = MakeMeshModule().exporter;
  EXPECT_EQ(ErrorOf(exporter->Export({cooked.bytes}, {"png"})).code, ErrorCode::kUnsupported);
  EXPECT_FALSE(exporter->Export({cooked.bytes}, {.extension = "glb", .lod = 1}));
}

TEST(MeshView, RefusesEveryPrefix) {
  const Bytes file = CookedMesh(Butterfly()).bytes;
  for (auto end = file.begin(); end != file.end(); ++end)
    EXPECT_FALSE(MeshView::Open(Bytes(file.begin(), end)));
}

TEST(MeshView, AnyChangedByteIsRefusedOrSafeToRead) {
  const Bytes file = CookedMesh(Butterfly()).bytes;
  const auto exporter = MakeMeshModule().exporter;
  int refused = 0;
  for (std::size_t at = 0; at < file.size(); ++at) {
    for (const int mask : {0x01, 0x04, 0xff}) {
      Bytes changed = file;
      changed[at] ^= static_cast<std::uint8_t>(mask);
      if (!exporter->Export({changed}, {"glb"})) ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace galley::test
