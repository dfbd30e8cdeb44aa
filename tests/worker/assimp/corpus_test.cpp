#include <gmock/gmock.h>

#include "kinds/mesh/cooked_mesh.h"
#include "support/disk.h"
#include "worker/assimp/assimp_importer.h"

namespace galley::test {
namespace {

Result<Imported> ImportFbx(Bytes source) {
  return ImportWith(*MakeAssimpImporter(), "fbx", std::move(source));
}

TEST(FbxCorpus, AChestsLidHingesOnItsBackEdge) {
  const auto corpus = Corpus();
  if (!corpus) GTEST_SKIP() << "needs the corpus";
  const CookedMesh chest(Ok(ImportFbx(ReadBytes(*corpus / "game/levels/dungeon/fbx/chest.fbx"))));
  ASSERT_EQ(chest.View().FindPart("chest_lid"), 1);
  const MeshPart lid = chest.View().Part(1);
  EXPECT_NEAR(lid.pivot[1], lid.bounds.min[1], 0.2);
  EXPECT_NEAR(lid.pivot[2], lid.bounds.min[2], 0.2);
}

TEST(FbxCorpus, EmbeddedImagesBecomeSubAssets) {
  const auto corpus = Corpus();
  if (!corpus) GTEST_SKIP() << "needs the corpus";
  const Imported model =
      Ok(ImportFbx(ReadBytes(*corpus / "fbx/blender_293_embedded_textures_7400_binary.fbx")));
  EXPECT_THAT(model.Names("texture"), testing::Contains("checkerboard_diffuse.png"));
}

TEST(FbxCorpus, ACutBinaryFileIsRefused) {
  const auto corpus = Corpus();
  if (!corpus) GTEST_SKIP() << "needs the corpus";
  const Bytes whole = ReadBytes(*corpus / "fbx/blender_272_cube_7400_binary.fbx");
  for (std::size_t tenths = 1; tenths < 10; ++tenths) {
    Bytes cut = whole;
    cut.resize(whole.size() * tenths / 10);
    EXPECT_FALSE(ImportFbx(cut)) << tenths;
  }
}

}  // namespace
}  // namespace galley::test
