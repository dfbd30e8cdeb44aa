#include <gmock/gmock.h>

#include "kinds/material/canonical.h"
#include "support/fake_contexts.h"
#include "support/kind_modules.h"
#include "support/results.h"

namespace galley::test {
namespace {

using testing::HasSubstr;

Bytes CookLeaf() {
  FakeCookContext context;
  context.product =
      Pack(CanonicalMaterial{.factors = {.roughness = 0.8F},
                             .alpha_mode = AlphaMode::kMask,
                             .double_sided = true,
                             .textures = {{.role = "base_color"},
                                          {"normal", 1, {.scale = {2, 3}}, {.wrap_v = TextureWrap::kMirror}}},
                             .parameters = {{"wind", ParameterType::kNumbers, {0.5F, 2}},
                                            {"shader", ParameterType::kText, {}, "foliage"}}});
  return Ok(MakeMaterialModule().cooker->Cook(context));
}

TEST(MaterialCook, TheViewGivesBackWhatWasImported) {
  const Bytes cooked = CookLeaf();
  const MaterialView view = Ok(MaterialView::Open(cooked));
  EXPECT_EQ(view.Factors().roughness, 0.8F);
  EXPECT_EQ(view.GetAlphaMode(), AlphaMode::kMask);
  EXPECT_TRUE(view.IsDoubleSided());
  EXPECT_FALSE(view.FindTexture("emissive"));
  const MaterialTexture normal = view.FindTexture("normal").value_or(MaterialTexture{});
  EXPECT_EQ(normal.reference_slot, 1);
  EXPECT_EQ(normal.uv_set, 1);
  EXPECT_EQ(normal.transform.scale[1], 3);
  EXPECT_EQ(normal.sampler.wrap_v, TextureWrap::kMirror);
  EXPECT_EQ(view.Parameter(0).text, "foliage");
  const MaterialParameter wind = view.FindParameter("wind").value_or(MaterialParameter{});
  EXPECT_EQ(wind.count, 2);
  EXPECT_THAT(wind.numbers, testing::ElementsAre(0.5, 2, 0, 0));
  EXPECT_FALSE(view.FindParameter("rain"));
}

// When this changes, raise the cooker's version.
TEST(MaterialCook, BytesArePinned) {
  EXPECT_EQ(Hash::Of(CookLeaf()).ToString(), "e8c6a760a6f5747cab36ac75c8e2f5f8");
}

TEST(MaterialExport, JsonNamesTexturesById) {
  const Bytes cooked = CookLeaf();
  const std::array<AssetId, 2> slots = {AssetId{}, AssetId{{0xab}}};
  const Bytes json = Ok(MakeMaterialModule().exporter->Export({cooked, slots}, {"json"}));
  EXPECT_THAT(std::string(AsText(json)), HasSubstr("\"roughness\": 0.8,"));
  EXPECT_THAT(std::string(AsText(json)), testing::ContainsRegex("\"normal\": .\\s+\"id\": \"ab000000-"));
  EXPECT_FALSE(MakeMaterialModule().exporter->Export({cooked, slots}, {"glb"}));
}

TEST(MaterialView, RefusesEveryPrefix) {
  const Bytes file = CookLeaf();
  for (auto end = file.begin(); end != file.end(); ++end)
    EXPECT_FALSE(MaterialView::Open(Bytes(file.begin(), end)));
}

TEST(MaterialView, AnyChangedByteIsRefusedOrSafeToRead) {
  const Bytes file = CookLeaf();
  const auto exporter = MakeMaterialModule().exporter;
  for (std::size_t at = 0; at < file.size(); ++at) {
    Bytes changed = file;
    changed[at] ^= 0xffU;
    EXPECT_EQ(static_cast<bool>(exporter->Export({changed}, {"json"})),
              static_cast<bool>(MaterialView::Open(changed)));
  }
}

}  // namespace
}  // namespace galley::test
