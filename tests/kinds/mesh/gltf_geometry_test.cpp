#include <gmock/gmock.h>

#include "kinds/mesh/cooked_mesh.h"
#include "kinds/mesh/gltf_builder.h"

namespace galley::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

CookedMesh Cook(const GltfBuilder& gltf) {
  return CookedMesh(Ok(ImportGltf(gltf.Glb())));
}

TEST(GltfImport, MirroredNodeKeepsFacesOutward) {
  GltfBuilder gltf;
  gltf.Node(gltf.UnitCube(), R"("scale":[-2,1,1])");
  EXPECT_DOUBLE_EQ(Cook(gltf).SignedVolume(), 2);
}

TEST(GltfImport, TwoMirrorsCancel) {
  GltfBuilder gltf;
  gltf.Node(gltf.UnitCube(), R"("scale":[-1,1,1])");
  gltf.Add("nodes", R"("children":[0],"scale":[1,-1,1])");
  EXPECT_DOUBLE_EQ(Cook(gltf).SignedVolume(), 1);
}

TEST(GltfImport, MirrorFlipsTheTangentAndItsSign) {
  GltfBuilder gltf;
  const std::string normals = Member("NORMAL", gltf.Floats({0, 0, 1, 0, 0, 1, 0, 0, 1}, 3));
  const std::string tangents = Member("TANGENT", gltf.Floats({1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}, 4));
  gltf.Node(gltf.Triangle(normals + ',' + tangents), R"("scale":[-1,1,1])");
  EXPECT_THAT(Cook(gltf).Corners(VertexSemantic::kTangent), Each(Float4{-1, 0, 0, -1}));
  EXPECT_THAT(Cook(gltf).Corners(VertexSemantic::kNormal), Each(Float4{0, 0, 1, 0}));
}

TEST(GltfImport, NormalsStayPerpendicularUnderUnevenScale) {
  GltfBuilder gltf;
  const std::string normals = Member("NORMAL", gltf.Floats({1, 1, 0, 1, 1, 0, 1, 1, 0}, 3));
  gltf.Node(gltf.Mesh({1, 0, 0, 0, 1, 0, 0, 1, 1}, normals), R"("scale":[4,3,1])");
  const Float4 normal = Cook(gltf).Corners(VertexSemantic::kNormal).front();
  EXPECT_NEAR(normal[0], 0.6, 0.005);
  EXPECT_NEAR(normal[1], 0.8, 0.005);
}

TEST(GltfImport, NodesBecomePartsWithPivotsAndBounds) {
  GltfBuilder gltf;
  const std::string cube = gltf.UnitCube();
  gltf.Node(cube, R"("name":"chest","translation":[2,0,0],"children":[1,2])");
  gltf.Node(cube, R"("name":"lid","translation":[0,1,0],"rotation":[0,0,0.70710678,0.70710678])");
  gltf.Add("nodes", R"("name":"socket","translation":[0,0,5])");
  const CookedMesh cooked = Cook(gltf);
  const MeshView view = cooked.View();
  ASSERT_EQ(view.PartCount(), 3);
  EXPECT_EQ(view.FindPart("lid"), 1);
  EXPECT_EQ(view.Part(1).parent, 0);
  EXPECT_EQ(view.Part(1).pivot, (Float3{2, 1, 0}));
  EXPECT_EQ(view.Part(1).bounds.min, (Float3{1, 1, 0}));
  EXPECT_EQ(view.Part(2).pivot, (Float3{2, 0, 5}));
  EXPECT_EQ(view.GetBounds().max, (Float3{3, 2, 1}));
  ASSERT_EQ(view.Lod(0).RangeCount(), 2);
  EXPECT_THAT(view.Lod(0).Range(1), testing::FieldsAre(1, 0, 36, 36, 1, 1));
}

TEST(GltfImport, CooksOnlyTheDefaultScene) {
  GltfBuilder gltf;
  gltf.Node(gltf.UnitCube());
  gltf.Node(gltf.Triangle());
  gltf.top_level = R"("scene":1,"scenes":[{"nodes":[0]},{"nodes":[1]}],)";
  EXPECT_EQ(Cook(gltf).View().Lod(0).IndexCount(), 3);
}

TEST(GltfImport, StripsAndFansKeepTheirWinding) {
  GltfBuilder gltf;
  gltf.Node(gltf.Mesh({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, {}, R"("mode":5)"));
  gltf.Node(gltf.Mesh({0, 0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1}, {}, R"("mode":6)"));
  EXPECT_EQ(Cook(gltf).VectorArea(), (Vector{2, 0, 1}));
}

TEST(GltfImport, WarnsOnceOfEachThingThatItDrops) {
  GltfBuilder gltf;
  const std::string mesh = gltf.Triangle(Member("COLOR_1", gltf.Floats(std::vector<float>(9), 3)));
  gltf.Node(mesh);
  gltf.Node(mesh);
  gltf.Node(gltf.Triangle({}, R"("mode":1)"));
  EXPECT_THAT(Ok(ImportGltf(gltf.Glb())).warnings, ElementsAre(HasSubstr("COLOR_1"), HasSubstr("lines")));
}

TEST(GltfImport, PackedAccessorsGiveTheSameMeshAsPlainOnes) {
  GltfBuilder plain;
  plain.Node(plain.Triangle(Member("TEXCOORD_0", plain.Floats({0, 0, 1, 0, 0, 1}, 2))));

  // Interleaved shorts: a position whose last vertex a sparse value mends, then a normalised UV.
  GltfBuilder packed;
  packed.View(
      BytesOf(std::vector<std::uint16_t>{0, 0, 0, 9, 0, 0, 4, 0, 0, 9, 65535, 0, 7, 7, 7, 9, 0, 65535}),
      R"("byteStride":12)");
  packed.View(Bytes{2});
  packed.View(BytesOf(std::vector<std::uint16_t>{0, 4, 0}));
  packed.Add("accessors", R"("bufferView":0,"componentType":5122,"type":"VEC3","count":3,"sparse":
      {"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}})");
  packed.Add(
      "accessors",
      R"("bufferView":0,"byteOffset":8,"componentType":5123,"normalized":true,"type":"VEC2","count":3)");
  packed.Node(packed.Add("meshes", R"("primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1}}])"),
              R"("scale":[0.25,0.25,0.25])");
  for (const auto semantic : {VertexSemantic::kPosition, VertexSemantic::kUv0}) {
    EXPECT_EQ(Cook(packed).Corners(semantic), Cook(plain).Corners(semantic));
  }
}

TEST(GltfImport, SmallPrimitivesTakeOnlyTheVerticesThatTheyUse) {
  GltfBuilder gltf;
  gltf.Add("accessors", R"("componentType":5126,"type":"VEC3","count":10000000)");
  gltf.Indices({0, 5000000, 9999999});
  gltf.Add("meshes", R"("primitives":[{"attributes":{"POSITION":0},"indices":1}])");
  for (int i = 0; i < 100; ++i) gltf.Node("0");
  EXPECT_LT(Ok(ImportGltf(gltf.Glb())).Get("mesh").product.size(), 100 * 200);
}

TEST(GltfImport, SkinnedMeshFollowsItsJointsAndNotItsNode) {
  GltfBuilder gltf;
  const std::string joints = Member("JOINTS_0", gltf.Floats(std::vector<float>(12), 4));
  const std::string weights = Member("WEIGHTS_0", gltf.Floats({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, 4));
  gltf.Node(gltf.Triangle(joints + ',' + weights), R"("skin":0,"translation":[100,0,0])");
  gltf.Add("nodes", R"("translation":[0,5,0])");
  gltf.Add("skins", R"("joints":[1],"inverseBindMatrices":)" +
                        gltf.Floats({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1}, 16));
  const CookedMesh cooked = Cook(gltf);
  EXPECT_EQ(cooked.View().GetBounds().min, (Float3{0, 3, 0}));
  EXPECT_EQ(cooked.View().PartCount(), 1);
}

TEST(GltfImport, FindsItsBufferHoweverItIsSpelt) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle());
  const Files files = {{"a b%20.bin", ToBytes(AsText(gltf.buffer.View()))}};
  for (const char* uri :
       {"a%20b%2520.bin", "a b%2520.bin",
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}) {
    const Imported model = Ok(ImportGltf(ToBytes("\xef\xbb\xbf" + gltf.Text(uri) + "\r\n"), files));
    EXPECT_EQ(CookedMesh(model).bytes, Cook(gltf).bytes) << uri;
  }
}

}  // namespace
}  // namespace galley::test
