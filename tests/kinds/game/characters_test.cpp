// Real models through the public headers alone, from source to what a game draws.
#include <gmock/gmock.h>

#include <set>

#include "galley/clip_view.h"
#include "galley/mesh_view.h"
#include "kinds/game/game_project.h"

namespace galley::test {
namespace {

class Characters : public GameProject {
 protected:
  void SetUp() override {
    if (!Corpus()) GTEST_SKIP() << "needs the corpus";
  }

  Handle<MeshView> CookAndLoad(const std::filesystem::path& source) {
    CopyFromCorpus(source);
    Cook();
    return Load<MeshView>(source.filename().string());
  }
};

std::set<std::string_view> PartsDrawn(const MeshView& mesh, std::uint32_t level,
                                      const std::set<std::uint32_t>& hidden) {
  std::set<std::string_view> drawn;
  const MeshLod lod = mesh.Lod(level);
  for (std::uint32_t i = 0; i < lod.RangeCount(); ++i) {
    const MeshRange range = lod.Range(i);
    if (range.index_count > 0 && !hidden.contains(range.part)) drawn.insert(mesh.Part(range.part).name);
  }
  return drawn;
}

TEST_F(Characters, TheKnightShowsWithOneSwordWhichHisHandSwings) {
  using testing::HasSubstr;
  const Handle<MeshView> handle = CookAndLoad("game/characters/knight/Knight.glb");
  const MeshView knight = Ok(handle.Get());
  const std::set<std::uint32_t> hidden = {knight.FindPart("2H_Sword").value(),
                                          knight.FindPart("1H_Sword_Offhand").value()};
  ASSERT_GT(knight.LodCount(), 1U);
  for (std::uint32_t level = 0; level < knight.LodCount(); ++level) {
    EXPECT_THAT(PartsDrawn(knight, level, {}), testing::Contains(HasSubstr("Sword")).Times(3));
    EXPECT_THAT(
        PartsDrawn(knight, level, hidden),
        testing::AllOf(testing::Contains(HasSubstr("Sword")).Times(1), testing::Contains("Knight_Body")));
  }

  const auto skeleton_handle = Ok(handle.Dependency<SkeletonView>(knight.SkeletonSlot().value()));
  const SkeletonView skeleton = Ok(skeleton_handle.Get());
  const std::uint32_t hand = knight.Part(knight.FindPart("1H_Sword").value()).joint.value();
  EXPECT_EQ(skeleton.Joint(hand).name, "handslot.r");
  const auto chop = Ok(game->Load<ClipView>(AID("Knight.glb#animation/1H_Melee_Attack_Chop")));
  const auto height_at = [&](float time) {
    std::vector<JointTransform> pose(skeleton.JointCount());
    std::vector<Matrix3x4> model(pose.size());
    Ok(chop.Get()).Sample(skeleton, time, pose);
    skeleton.ToModelSpace(pose, model);
    return model[hand][7];
  };
  EXPECT_GT(height_at(0.4F) - height_at(0), 0.3F);
}

TEST_F(Characters, TheChestsLidHingesOnItsBackEdge) {
  const Handle<MeshView> handle = CookAndLoad("game/levels/dungeon/fbx/chest.fbx");
  const MeshView chest = Ok(handle.Get());
  const MeshPart lid = chest.Part(chest.FindPart("chest_lid").value());
  EXPECT_EQ(lid.parent, chest.FindPart("chest"));
  EXPECT_NEAR(lid.pivot[0], (lid.bounds.min[0] + lid.bounds.max[0]) / 2, 0.01);
  EXPECT_NEAR(lid.pivot[1], lid.bounds.min[1], 0.2);
  EXPECT_NEAR(lid.pivot[2], lid.bounds.min[2], 0.2);
}

}  // namespace
}  // namespace galley::test
