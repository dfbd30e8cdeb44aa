#include <gtest/gtest.h>

#include <fstream>

#include "kinds/mesh/import/model_formats.h"
#include "playback.h"
#include "support/fake_contexts.h"
#include "support/results.h"

namespace galley::test {
namespace {

struct Character {
  const char* path;
  std::size_t clips;
};

void PrintTo(const Character& character, std::ostream* out) {
  *out << character.path;
}

class CorpusClips : public testing::TestWithParam<Character> {};

TEST_P(CorpusClips, StayWithinAMillimetreInAFifthOfTheirBytes) {
  std::ifstream file(std::string(GALLEY_CORPUS "/game/characters/") + GetParam().path, std::ios::binary);
  if (!file) GTEST_SKIP() << "the corpus is absent";
  FakeImportContext context;
  context.source.assign(std::istreambuf_iterator<char>(file), {});
  context.extension = "glb";
  Ok(mesh::MakeModelImporters().front()->Import(context));

  std::size_t clips = 0;
  std::size_t float_bytes = 0;
  std::size_t cooked_bytes = 0;
  double worst = 0;
  for (const ImportedAsset& asset : context.assets) {
    if (asset.kind.Name() != kAnimationKind) continue;
    const CanonicalClip clip = Unpack<CanonicalClip>(asset.product).value();
    const CookedClip cooked = CookClip(clip);
    const double gap = WorstGap(clip, cooked, 150);
    EXPECT_LE(gap, 0.001) << asset.name;
    worst = std::max(worst, gap);
    ++clips;
    for (const Track& track : clip.tracks) float_bytes += track.values.size() * sizeof(float);
    cooked_bytes += cooked.clip.size();
  }
  EXPECT_EQ(clips, GetParam().clips);
  EXPECT_GE(float_bytes, 5 * cooked_bytes);
  std::cout << float_bytes << " bytes of values in " << cooked_bytes << "; worst error " << worst * 1000
            << " mm\n";
}

INSTANTIATE_TEST_SUITE_P(Game, CorpusClips,
                         testing::Values(Character{"knight/Knight.glb", 76},
                                         Character{"mannequin/mannequiny.glb", 10},
                                         Character{"robot/player.glb", 8}, Character{"robot/enemy.glb", 4}));

}  // namespace
}  // namespace galley::test
