#include "kinds/texture/plan.h"

#include <gmock/gmock.h>

#include "kinds/texture/canonical.h"
#include "support/results.h"

namespace galley {
namespace {

using test::Ok;
using testing::ElementsAre;
using testing::HasSubstr;

std::string Text(const CookPlan& plan, std::string_view name) {
  return plan.settings.Get<std::string>(name).value_or("");
}

CookPlan PlanOf(std::string_view path, const Settings& chosen = {}) {
  return Ok(PlanTexture({.source = path, .chosen = chosen})).at(0);
}

TEST(TexturePlan, GuessComesFromTheEndOfTheNameOrAFolder) {
  for (const auto& [path, usage] :
       std::vector<std::pair<std::string, std::string>>{{"fabric_nor_gl_1k.jpg", "normal"},
                                                        {"Bricks_AO.png", "data"},
                                                        {"metal_door_albedo.png", "color"},
                                                        {"rock_N.tga", "normal"},
                                                        {"door_nm.jpg", "normal"},
                                                        {"hull_gloss.png", "data"},
                                                        {"WallNormal2K.png", "normal"},
                                                        {"wood-ORM.png", "data"},
                                                        {"armor_north.png", "color"},
                                                        {"metal/door.png", "color"},
                                                        {"z00n2c08.png", "color"},
                                                        {"rough_planks.png", "color"},
                                                        {"T_Metal_D.png", "color"},
                                                        {"metal.png", "color"},
                                                        {"arrow_r.png", "color"},
                                                        {"Rock_AlbedoTransparency.png", "color"},
                                                        {"stone01n.jpg", "normal"},
                                                        {"rock_normal-ogl.png", "normal"},
                                                        {"terrainheight.png", "data"},
                                                        {"Rock_MetallicSmoothness.png", "data"},
                                                        {"heightmap_island.exr", "data"},
                                                        {"luts/dusk.png", "data"},
                                                        {"dusk.exr", "hdr"},
                                                        {"f3ao91.png", "color"},
                                                        {"rock01_n.png", "normal"},
                                                        {"jard\xc3\xadn.png", "color"},
                                                        {"art/UI/icons/metal.png", "ui"},
                                                        {"sprites/hero.png", "ui"},
                                                        {"gui/ui.png", "color"}}) {
    EXPECT_EQ(Text(PlanOf(path), "usage"), usage) << path;
  }
  EXPECT_THAT(PlanOf("Bricks_AO.png").reason, HasSubstr("\"AO\""));
}

TEST(TexturePlan, NamesOfOneClassGiveOneJob) {
  EXPECT_EQ(PlanOf("a/rock_roughness.png").settings, PlanOf("b/WoodMetallic.png").settings);
  EXPECT_EQ(PlanOf("rock.png").settings, PlanOf("wood.png").settings);
  EXPECT_NE(PlanOf("rock_roughness.png").settings, PlanOf("rock_rough.png").settings);
}

TEST(TexturePlan, SettingsThatOnlyDataHasAreEvidence) {
  for (const Settings& chosen : {Settings{{{"lut", true}}}, Settings{{{"layout", "volume"}}},
                                 Settings{{{"format", "bc4"}}}, Settings{{{"format", "r32f"}}}})
    EXPECT_EQ(Text(PlanOf("a.png", chosen), "usage"), "data");
  EXPECT_EQ(Text(PlanOf("a.png", {{{"format", "rgba16f"}}}), "usage"), "color");
  EXPECT_EQ(Text(PlanOf("a_n.png", {{{"format", "bc5"}}}), "usage"), "normal");
}

TEST(TexturePlan, MapsOfOneMaterialShareASet) {
  for (const char* path : {"Old_Metal_N.png", "old_metal.jpg", "old_metal_arm_2k.png",
                           "Old_Metal_Normal_DirectX.tga", "Old_Metal_Mixed_AO.png"})
    EXPECT_EQ(TextureSetOf(path), TextureSetOf("old_metal_diff_4k.jpg")) << path;
  EXPECT_EQ(TextureSetOf("albedo.png"), TextureSetOf("ao.png"));
  EXPECT_NE(TextureSetOf("rock_01_n.png"), TextureSetOf("rock_02_n.png"));
  EXPECT_EQ(TextureSetOf("rock_n.gltf"), "");
}

TEST(TexturePlan, TheSetDecidesWhatADoubtfulWordMeans) {
  const auto usage = [](std::string_view path, const std::vector<std::string>& set) {
    return Text(Ok(PlanTexture({.source = path, .set = set})).at(0), "usage");
  };
  EXPECT_EQ(usage("wall_s.png", {}), "color");
  EXPECT_EQ(usage("wall_s.png", {"wall_d.png", "wall_g.png", "wall_n.png"}), "data");
  EXPECT_EQ(usage("wall_s.png", {"wall_e.png", "wall_n.png", "wall_w.png"}), "color");
  EXPECT_EQ(usage("slider_s.png", {"slider_c.png", "slider_d.png", "slider_n.png"}), "color");
  EXPECT_EQ(usage("brushed_metal.png", {}), "color");
  EXPECT_EQ(usage("brushed_metal.png", {"brushed_ao.png"}), "data");
  EXPECT_EQ(usage("brushed_metal.png", {"brushed_metal_normal.png"}), "color");
}

TEST(TexturePlan, OnlyMapsKnownToFollowTheOtherConventionAreFlipped) {
  const auto flips = [](std::string_view path, const Settings& chosen,
                        std::span<const Settings> requests = {}) {
    return Ok(PlanTexture({.source = path, .chosen = chosen, .requests = requests}))
               .at(0)
               .settings.Get<bool>("flip_green") == true;
  };
  const Settings directx = {{{"normal_convention", "directx"}}};
  const std::vector of_gltf = {ToSettings({.usage = TextureUsage::kNormal, .is_opengl = true})};
  const std::vector of_other = {ToSettings({.usage = TextureUsage::kNormal})};
  for (const char* path : {"rock_nor_dx_1k.png", "Rock_NormalDX.png", "Rock_Normal_DirectX.png",
                           "rock_dx_normal.png", "rock_normaldx.png"}) {
    EXPECT_TRUE(flips(path, {})) << path;
    EXPECT_TRUE(flips(path, {}, of_gltf)) << path;
    EXPECT_FALSE(flips(path, directx, of_gltf)) << path;
    EXPECT_FALSE(flips(path, {{{"flip_green", false}}})) << path;
  }
  EXPECT_TRUE(flips("Rock_Normal_OpenGL.png", directx));
  EXPECT_TRUE(flips("rock_n.png", directx, of_gltf));
  EXPECT_FALSE(flips("rock_n.png", {}, of_gltf));
  EXPECT_FALSE(flips("rock_n.png", directx, of_other));
  EXPECT_EQ(PlanOf("rock_n.png", directx).settings, PlanOf("rock_n.png").settings);
}

TEST(TexturePlan, FormatFollowsUsageAndPlatform) {
  EXPECT_EQ(Text(PlanOf("a.png"), "format"), "bc7");
  EXPECT_EQ(Text(PlanOf("a_n.png"), "format"), "bc5");
  EXPECT_EQ(Text(PlanOf("ui/a.png"), "format"), "rgba8");
  EXPECT_EQ(Text(Ok(PlanTexture({.source = "a.png", .platform = Platform::kMobile})).at(0), "format"),
            "astc6x6");
}

TEST(TexturePlan, MaterialsOutrankThePathAndOtherUsagesAreVariants) {
  const std::vector requests = {ToSettings({TextureUsage::kData}), ToSettings({TextureUsage::kNormal})};
  const auto plans = Ok(PlanTexture({.source = "ui/a_albedo.png", .requests = requests}));
  ASSERT_EQ(plans.size(), 2U);
  EXPECT_EQ(plans[0].variant, "");
  EXPECT_EQ(Text(plans[0], "usage"), "normal");
  EXPECT_EQ(plans[1].variant, "data");
  EXPECT_THAT(plans[1].serves, ElementsAre(0));
}

TEST(TexturePlan, ChosenUsageAndFormatDoNotReachAVariant) {
  const std::vector requests = {ToSettings({TextureUsage::kNormal})};
  const Settings chosen = {{{"usage", "data"}, {"format", "bc4"}, {"max_size", 64}}};
  const auto plans = Ok(PlanTexture({.source = "a.png", .chosen = chosen, .requests = requests}));
  EXPECT_EQ(Text(plans.at(0), "format"), "bc4");
  EXPECT_EQ(Text(plans.at(1), "format"), "bc5");
  EXPECT_EQ(plans.at(1).settings.Get<std::int64_t>("max_size"), 64);
}

TEST(TexturePlan, RequestsMergeAlikeInAnyOrderAndYieldToChoices) {
  std::vector requests = {ToSettings({.alpha_cutoff = 0.75F, .wraps_u = false, .wraps_v = false}),
                          ToSettings({.alpha_cutoff = 0.25F}), ToSettings({.ignores_alpha = true})};
  const Settings merged = Ok(PlanTexture({.requests = requests})).at(0).settings;
  EXPECT_EQ(merged,
            PlanOf("a_albedo.png", {{{"alpha_cutoff", 0.25}, {"wrap", true}, {"bleed", false}}}).settings);
  std::ranges::reverse(requests);
  EXPECT_EQ(Ok(PlanTexture({.requests = requests})).at(0).settings, merged);
  EXPECT_EQ(Ok(PlanTexture({.chosen = {{{"alpha_cutoff", 0.5}}}, .requests = requests}))
                .at(0)
                .settings.Get<double>("alpha_cutoff"),
            0.5);
}

TEST(TexturePlan, EmbeddedImageAndLooseFileShareTheirSettings) {
  const std::vector requests = {ToSettings({})};
  EXPECT_EQ(Ok(PlanTexture({.source = "a.glb", .name = "atlas", .requests = requests})).at(0).settings,
            PlanOf("b_albedo.png").settings);
}

TEST(TexturePlan, QualityIsLeftOutWhereItShapesNothing) {
  EXPECT_EQ(Ok(PlanTexture({.source = "ui/a.png", .quality = Quality::kBest})).at(0).settings,
            PlanOf("ui/a.png").settings);
  EXPECT_EQ(Text(Ok(PlanTexture({.source = "a.png", .quality = Quality::kBest})).at(0), "quality"), "best");
  EXPECT_EQ(Text(PlanOf("a.png", {{{"quality", "fast"}}}), "quality"), "fast");
}

}  // namespace
}  // namespace galley
