#include "formats/manifest.h"

#include <gmock/gmock.h>

#include "support/results.h"

namespace galley::test {
namespace {

constexpr AssetId kCrate{{1}};
constexpr AssetId kWood{{2}};
constexpr std::array kDependencies = {kWood, kWood};
constexpr std::array<AssetName, 1> kAliases = {AID("box")};
constexpr std::array<ManifestSlice, 2> kSlices = {{{{{16}, 12, 0.5F}, 7}, {{{40}, 48, 0}, 8}}};

ManifestAsset Crate() {
  return {kCrate,
          "crate",
          "mesh",
          "props/crate.glb",
          Hash::Of("source"),
          3,
          Hash::Of("cooked"),
          {40},
          Standing::kCurrent,
          kAliases,
          kDependencies,
          kSlices};
}

ManifestAsset Wood(std::string_view name = "wood.png") {
  return {.id = kWood, .name = name, .kind = "texture", .source = "wood.png"};
}

TEST(Manifest, GivesBackEveryField) {
  const Bytes bytes = WriteManifest({Wood(), Crate()});
  const ManifestView view = Ok(ManifestView::Open(bytes));

  const ManifestAsset crate = view.Find(kCrate).value();
  EXPECT_EQ(std::tie(crate.name, crate.kind, crate.source), std::tuple("crate", "mesh", "props/crate.glb"));
  EXPECT_EQ(crate.source_fingerprint, Hash::Of("source"));
  EXPECT_EQ(crate.importer_version, 3);
  EXPECT_EQ(crate.output, Hash::Of("cooked"));
  EXPECT_EQ(crate.size.bytes, 40);
  EXPECT_TRUE(std::ranges::equal(crate.dependencies, kDependencies));
  ASSERT_EQ(crate.SliceCount(), 2);
  EXPECT_EQ(std::tuple(crate.SizeOfFirst(1).bytes, crate.slices[0].info.elements, crate.slices[0].info.error),
            std::tuple(16, 12, 0.5F));
  EXPECT_EQ(view.Find(AID("box")).value().id, kCrate);
  EXPECT_FALSE(view.Find(AID("barrel")));
}

TEST(Manifest, HasPinnedBytesInAnyOrder) {
  EXPECT_EQ(WriteManifest({Wood(), Crate()}), WriteManifest({Crate(), Wood()}));
  EXPECT_EQ(Hash::Of(WriteManifest({Wood(), Crate()})).ToString(), "2308ae52d9b8fe07fe373618d9be735d");
}

TEST(Manifest, RefusesEveryTruncationAndEveryChangedByte) {
  const Bytes whole = WriteManifest({Wood(), Crate()});
  for (std::size_t at = 0; at < whole.size(); ++at) {
    EXPECT_FALSE(ManifestView::Open(ByteSpan(whole).first(at))) << at;
    Bytes changed = whole;
    changed[at] ^= 0x10U;
    EXPECT_FALSE(ManifestView::Open(changed)) << at;
  }
}

TEST(Manifest, AnOverlayHidesWhatItRemovesOrRenames) {
  const Bytes base = WriteManifest({Wood(), Crate()});
  const Bytes overlay = WriteManifest({Wood("oak")}, {kCrate}, Ok(ManifestView::Open(base)).Checksum());
  const OverlaidManifest view{Ok(ManifestView::Open(base)), Ok(ManifestView::Open(overlay))};

  EXPECT_FALSE(view.Find(kCrate));
  EXPECT_FALSE(view.Find(AID("crate")));
  EXPECT_FALSE(view.Find(AID("wood.png")));
  EXPECT_EQ(view.Find(AID("oak")).value().id, kWood);
}

}  // namespace
}  // namespace galley::test
