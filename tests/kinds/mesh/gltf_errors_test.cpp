#include <gmock/gmock.h>

#include <limits>

#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cooked_mesh.h"
#include "kinds/mesh/gltf_builder.h"

namespace galley::test {
namespace {

using testing::HasSubstr;

std::string Refusal(const GltfBuilder& gltf) {
  const Error error = ErrorOf(ImportGltf(gltf.Glb()));
  EXPECT_NE(error.help, "") << error.message;
  return error.message;
}

TEST(GltfErrors, NameAnUnknownRequiredExtension) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle());
  gltf.top_level = R"("extensionsRequired":["ACME_teapots"],)";
  EXPECT_THAT(Refusal(gltf), HasSubstr("ACME_teapots"));
}

TEST(GltfErrors, NameAnIndexOutOfRange) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle({}, Member("indices", gltf.Indices({0, 1, 3}))));
  EXPECT_THAT(Refusal(gltf), HasSubstr("(accessors[0]) holds the index 3"));
}

TEST(GltfErrors, NameANodeCycle) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle(), R"("children":[1])");
  gltf.Add("nodes", R"("children":[0])");
  EXPECT_THAT(Refusal(gltf), HasSubstr("cycle"));
}

TEST(GltfErrors, NameNanPositions) {
  GltfBuilder gltf;
  gltf.Node(gltf.Mesh({0, 0, 0, 1, 0, 0, 0, std::numeric_limits<float>::quiet_NaN(), 0}));
  EXPECT_THAT(Refusal(gltf), HasSubstr("meshes[0].primitives[0]: a vertex position is NaN"));
}

TEST(GltfErrors, NameAPositionTooFarToCook) {
  GltfBuilder gltf;
  gltf.Node(gltf.Mesh({0, 0, 0, 1, 0, 0, 0, 1e30F, 0}));
  EXPECT_THAT(ErrorOf(mesh::ReadCanonicalMesh(Ok(ImportGltf(gltf.Glb())).Get("mesh").product)).message,
              HasSubstr("a million kilometres"));
}

TEST(GltfErrors, NameAnAccessorPastItsView) {
  GltfBuilder gltf;
  gltf.View(Bytes(32));
  gltf.Add("accessors", R"("bufferView":0,"componentType":5126,"type":"VEC3","count":3)");
  gltf.Node(gltf.Triangle(R"("NORMAL":0)"));
  EXPECT_THAT(Refusal(gltf), HasSubstr("accessors[0] runs past the end"));
}

TEST(GltfErrors, NameAnAttributeThatIsTooShort) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle(Member("NORMAL", gltf.Floats({0, 0, 1}, 3))));
  EXPECT_THAT(Refusal(gltf), HasSubstr("NORMAL (accessors[0]) has 1 elements"));
}

TEST(GltfErrors, NameAValueOfTheWrongType) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle(), R"("scale":[1,"2",3])");
  EXPECT_EQ(Refusal(gltf), "nodes[0].scale[1] must be a number");
}

TEST(GltfErrors, SayThatThereAreNoTriangles) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle({}, R"("mode":0)"));
  EXPECT_THAT(Refusal(gltf), HasSubstr("no triangles"));
}

TEST(GltfErrors, NameAMissingOrShortBuffer) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle());
  const Bytes source = ToBytes(gltf.Text("crate.bin"));
  EXPECT_THAT(ErrorOf(ImportGltf(source)).message, HasSubstr("crate.bin"));
  EXPECT_THAT(ErrorOf(ImportGltf(source, {{"crate.bin", Bytes(35)}})).message, HasSubstr("35 of 36"));
}

TEST(GltfErrors, EveryPrefixIsRefused) {
  GltfBuilder gltf;
  gltf.Node(gltf.UnitCube());
  const Bytes file = gltf.Glb();
  for (auto end = file.begin(); end != file.end(); ++end) EXPECT_FALSE(ImportGltf({file.begin(), end}));
}

TEST(GltfErrors, AnyChangedDigitIsRefusedOrCooks) {
  GltfBuilder gltf;
  gltf.Node(gltf.UnitCube(), R"("children":[1],"scale":[1,2,3])");
  gltf.Node(gltf.Triangle(Member("TEXCOORD_0", gltf.Floats({0, 0, 1, 0, 0, 1}, 2))));
  const Bytes file = gltf.Glb();
  int refused = 0;
  for (std::size_t at = 0; at < file.size(); ++at) {
    if (file[at] < '0' || file[at] > '9') continue;
    for (const std::uint8_t digit : AsBytes("0139-")) {
      Bytes changed = file;
      changed[at] = digit;
      if (const Result<Imported> model = ImportGltf(changed)) {
        EXPECT_FALSE(CookedMesh(*model).Corners(VertexSemantic::kPosition).empty());
      } else {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 0);
}

TEST(GltfErrors, DeepNestingDoesNotExhaustTheStack) {
  constexpr int kDepth = 20000;
  GltfBuilder gltf;
  for (int i = 1; i <= kDepth; ++i) gltf.Add("nodes", R"("children":[)" + std::to_string(i) + ']');
  gltf.Node(gltf.Triangle());
  EXPECT_EQ(CookedMesh(Ok(ImportGltf(gltf.Glb()))).View().PartCount(), kDepth + 1);
}

}  // namespace
}  // namespace galley::test
