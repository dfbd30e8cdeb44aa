#include "kinds/material/importer.h"

#include <gmock/gmock.h>

#include "kinds/material/canonical.h"
#include "support/fake_contexts.h"
#include "support/results.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

Result<ImportedAsset> ImportMaterial(std::string_view text) {
  FakeImportContext context;
  context.source.assign(text.begin(), text.end());
  if (const Status imported = MakeMaterialImporter()->Import(context); !imported) return imported.GetError();
  return context.assets.at(0);
}

CanonicalMaterial MaterialIn(const ImportedAsset& asset) {
  return Unpack<CanonicalMaterial>(asset.product).value_or(CanonicalMaterial{});
}

TEST(MaterialFile, GivesFactorsTexturesAndParameters) {
  const ImportedAsset asset = Ok(ImportMaterial(R"(
    base_color = [1, 0.5, 0]
    roughness = 0.25
    alpha_mode = "mask"
    alpha_cutoff = 0.75
    double_sided = true
    [textures]
    base_color = "../leaf.png"
    flow = { source = "/fx/river.glb#texture/flow", usage = "normal" }
    [textures.normal]
    source = "asset:ab000000-0000-0000-0000-000000000000"
    uv_set = 1
    scale = [2, 3]
    wrap = "clamp"
    wrap_v = "mirror"
    mip_filter = "none"
    [parameters]
    shader = "foliage"
    wind.strength = [1, 2.5]
    wind.gusts = true)"));

  const CanonicalMaterial material = MaterialIn(asset);
  EXPECT_THAT(material.factors.base_color, ElementsAre(1, 0.5, 0, 1));
  EXPECT_EQ(material.factors.roughness, 0.25);
  EXPECT_TRUE(material.double_sided);
  ASSERT_EQ(material.textures.size(), 3);
  EXPECT_EQ(material.textures[2].uv_set, 1);
  EXPECT_THAT(material.textures[2].transform.scale, ElementsAre(2, 3));
  EXPECT_THAT(material.textures[2].sampler,
              FieldsAre(TextureWrap::kClamp, TextureWrap::kMirror, TextureFilter::kLinear,
                        TextureFilter::kLinear, MipFilter::kNone));
  EXPECT_THAT(material.parameters,
              ElementsAre(FieldsAre("shader", ParameterType::kText, ElementsAre(), "foliage"),
                          FieldsAre("wind.gusts", ParameterType::kFlag, ElementsAre(1), ""),
                          FieldsAre("wind.strength", ParameterType::kNumbers, ElementsAre(1, 2.5), "")));

  const std::vector<Reference>& references = asset.references;
  EXPECT_EQ(references[0].path, "../leaf.png");
  EXPECT_EQ(references[0].request.Get<double>("alpha_cutoff"), 0.75);
  EXPECT_THAT(references[1], FieldsAre(Kind("texture"), "fx/river.glb", "flow", PathSearch::kFromRoot,
                                       testing::_, AssetId{}, ReferenceUse::kLoaded, false, testing::_, ""));
  EXPECT_EQ(references[1].request.Get<std::string>("usage"), "normal");
  EXPECT_EQ(references[2].id, AssetId{{0xab}});
}

TEST(MaterialFile, AFactorLetsItsTextureThroughAndIsOtherwisePlain) {
  const MaterialFactors plain = MaterialIn(Ok(ImportMaterial("version = 1"))).factors;
  EXPECT_EQ(plain.metallic, 0);
  EXPECT_THAT(plain.emissive, ElementsAre(0, 0, 0));
  const MaterialFactors mapped =
      MaterialIn(Ok(ImportMaterial("textures = {metallic_roughness = 'a.png', emissive = 'b.png'}"))).factors;
  EXPECT_EQ(mapped.metallic, 1);
  EXPECT_THAT(mapped.emissive, ElementsAre(1, 1, 1));
}

TEST(MaterialFile, AnErrorGivesItsLineAndWhatWouldDo) {
  const std::map<std::string, std::string> faults = {
      {"\nrougness = 1", R"(did you mean "roughness"?)"},
      {"\nroughness = 50", "roughness cannot be 50"},
      {"\nroughness = nan", "roughness cannot be nan"},
      {"\nmetallic = true", "metallic takes numbers"},
      {"\nbase_color = [1, 1]", "must be 4 numbers"},
      {"\nalpha_mode = 'masked'", R"(did you mean "mask"?)"},
      {"\nunlit = 'yes'", "true or false"},
      {"[textures]\nbase_colour = 'a.png'", R"(did you mean "base_color"?)"},
      {"[textures]\nnormal = 'asset:12'", "does not hold an id"},
      {"[textures]\nnormal = {uv_set = 1}", "has no source"},
      {"[textures.normal]\nuv_set = 2", "must be 0 or 1"},
      {"[textures.normal]\nsorce = 'a.png'", R"(did you mean "source"?)"},
      {"[textures.normal]\nmag_filter = 'none'", "mag_filter cannot be"},
      {"[parameters]\nmatrix = [1, 2, 3, 4, 5]", "more than 4 numbers"},
  };
  for (const auto& [text, message] : faults) {
    const Error error = ErrorOf(ImportMaterial(text));
    EXPECT_THAT(error.message, testing::HasSubstr(message));
    EXPECT_EQ(error.line, 2) << text;
  }
}

}  // namespace
}  // namespace galley::test
