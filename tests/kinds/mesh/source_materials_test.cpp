#include "kinds/mesh/import/source_materials.h"

#include <gmock/gmock.h>

#include <cmath>

#include "kinds/mesh/import/specular_glossiness.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/plain_image.h"
#include "support/fake_contexts.h"
#include "support/results.h"

namespace galley::test {
namespace {

using mesh::SourceMaterial;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;
namespace source_role = mesh::source_role;

constexpr Pixel Grey(std::uint32_t level, std::uint32_t alpha = 255) {
  return MakePixel(level, level, level, alpha);
}

/// The inverse of the sRGB transfer function, from its standard.
std::uint32_t SrgbOf(double light) {
  return static_cast<std::uint32_t>(
      std::lround(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055)));
}

MATCHER_P(IsNearPixel, expected, "") {
  *result_listener << std::hex << arg << " against " << expected;
  return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int c) {
    return std::abs(ChannelOf(arg, c) - ChannelOf(expected, c)) <= 3;
  });
}

class SourceMaterials : public testing::Test {
 protected:
  /// Adds a picture of one row as a file, and returns its image index. With no pixels, the file is missing.
  std::size_t File(const std::string& path, const std::vector<Pixel>& pixels) {
    const Extent size{static_cast<std::uint32_t>(pixels.size()), 1};
    if (!pixels.empty()) context.files[path] = ToImageFile(Image::CopyOf(BytesOf(pixels), size));
    images.push_back({.path = path});
    return images.size() - 1;
  }

  std::size_t Embedded(const std::string& name, const std::vector<Pixel>& pixels) {
    const std::size_t index = File(name, pixels);
    images[index] = {.name = name, .embedded = ByteSpan(context.files.at(name))};
    return index;
  }

  /// Imports `material`, and returns each of its textures as "role target" or "role target#variant".
  std::vector<std::string> Maps() {
    context.assets.clear();
    uses = Ok(mesh::AddMaterials(context, {material}, images, {}));
    result = Unpack<CanonicalMaterial>(context.assets.back().product).value_or(CanonicalMaterial());
    std::vector<std::string> maps;
    for (const Reference& reference : context.assets.back().references) {
      const std::string channel = reference.request.Get<std::string>("channel").value_or("");
      maps.push_back(result.textures.at(maps.size()).role + ' ' + reference.path + reference.name +
                     (channel.empty() ? "" : '#' + channel));
    }
    return maps;
  }

  std::string RoleOfBump(const std::string& path, const std::vector<Pixel>& pixels) {
    material = {"m"};
    material.Bind({source_role::kBump}, File(path, pixels));
    Maps();
    return result.textures.at(0).role;
  }

  std::vector<Pixel> PixelsOf(std::string_view name) {
    const auto asset = std::ranges::find(context.assets, name, &ImportedAsset::name);
    if (asset == context.assets.end()) return {};
    const Result<Image> image = DecodeImage(asset->product, context);
    return {image->Pixels().begin(), image->Pixels().end()};
  }

  FakeImportContext context;
  std::vector<mesh::SourceImage> images;
  SourceMaterial material{"m"};
  CanonicalMaterial result;
  std::vector<mesh::MaterialUse> uses;
};

TEST_F(SourceMaterials, PixelsDecideWhatABumpMapIs) {
  EXPECT_EQ(RoleOfBump("normal.png", {Grey(20), Grey(201), MakePixel(130, 128, 133)}), "height");
  EXPECT_EQ(RoleOfBump("black.png", {Grey(0)}), "height");
  EXPECT_EQ(RoleOfBump("brick.png", {MakePixel(90, 50, 30), MakePixel(170, 80, 60)}), "height");
  EXPECT_EQ(RoleOfBump("sky.png", {MakePixel(90, 170, 230), MakePixel(60, 120, 200)}), "height");
  EXPECT_EQ(RoleOfBump("bump.png", {MakePixel(128, 128, 255), MakePixel(200, 128, 232)}), "normal");
  EXPECT_EQ(RoleOfBump("baked_bump.png", {Grey(0), Grey(0), Grey(0), MakePixel(128, 128, 255)}), "normal");
  EXPECT_EQ(RoleOfBump("two_channel_bump.png", {MakePixel(100, 140, 0), MakePixel(156, 116, 0)}), "normal");
}

TEST_F(SourceMaterials, TheNameDecidesForABumpMapThatCannotBeRead) {
  EXPECT_EQ(RoleOfBump("bump/wall.png", {}), "normal");
  EXPECT_EQ(RoleOfBump("WallBump.png", {}), "height");
  context.files["wall_height.png"] = {1, 2, 3};
  EXPECT_EQ(RoleOfBump("wall_height.png", {}), "height");
  EXPECT_THAT(context.warnings, IsEmpty());
}

TEST_F(SourceMaterials, ATrueNormalMapWinsOverABumpMapAndGivesTheTangents) {
  material.Bind({source_role::kBump, 1}, File("b.png", {MakePixel(128, 128, 255)}));
  EXPECT_THAT(Maps(), ElementsAre("normal b.png"));
  EXPECT_EQ(uses.at(0).normal_uv_set, 1);

  material.Bind({texture_role::kNormal, 0}, File("n.png", {}));
  EXPECT_THAT(Maps(), ElementsAre("normal n.png"));
  EXPECT_EQ(uses.at(0).normal_uv_set, 0);
  EXPECT_THAT(context.notes, ElementsAre(HasSubstr("\"b.png\"")));
}

TEST_F(SourceMaterials, GlossinessAndTransparencyAreInverted) {
  material.Bind({source_role::kGlossiness}, File("g.png", {}));
  material.Bind({source_role::kTransparency}, Embedded("t", {Grey(0), Grey(255)}));
  EXPECT_THAT(Maps(), ElementsAre("roughness g.png#inverted", "opacity t#inverted"));
  EXPECT_EQ(result.alpha_mode, AlphaMode::kBlend);
}

TEST_F(SourceMaterials, TheBaseColoursPictureAsOpacityMeansItsAlpha) {
  material.canonical.alpha_mode = AlphaMode::kBlend;
  material.Bind({source_role::kTransparency}, File("Maps\\leaf.png", {}));
  material.Bind({texture_role::kBaseColor}, File("maps/leaf.png", {Grey(9, 0), Grey(200)}));
  EXPECT_THAT(Maps(), ElementsAre("base_color maps/leaf.png"));
  EXPECT_EQ(result.alpha_mode, AlphaMode::kBlend);

  File("maps/leaf.png", {Grey(9), Grey(200)});
  EXPECT_THAT(Maps(), ElementsAre("base_color maps/leaf.png"));
  EXPECT_EQ(result.alpha_mode, AlphaMode::kOpaque);

  material.canonical.factors.base_color[3] = 0.5F;
  Maps();
  EXPECT_EQ(result.alpha_mode, AlphaMode::kBlend);
}

TEST_F(SourceMaterials, AMaskIsReadFromAlphaOnlyIfItsColourIsNoMask) {
  material.Bind({texture_role::kOpacity}, File("o.png", {Grey(0, 0), Grey(255, 90), Grey(255)}));
  EXPECT_THAT(Maps(), ElementsAre("opacity o.png#alpha"));
  File("o.png", {Grey(0, 200), Grey(255)});
  EXPECT_THAT(Maps(), ElementsAre("opacity o.png"));
  File("o.png", {MakePixel(10, 90, 0, 40), MakePixel(80, 200, 9)});
  material.canonical.textures[0].role = source_role::kTransparency;
  EXPECT_THAT(Maps(), ElementsAre("opacity o.png#alpha"));
}

TEST(SolveMetalness, UndoesTheShadingModelOfGltf) {
  for (const float metal : {0.0F, 0.3F, 0.7F, 1.0F}) {
    const mesh::LinearColor base = {0.9F, 0.6F, 0.3F};
    mesh::LinearColor specular{};
    mesh::LinearColor diffuse{};
    for (std::size_t c = 0; c < 3; ++c) specular[c] = std::lerp(0.04F, base[c], metal);
    for (std::size_t c = 0; c < 3; ++c) diffuse[c] = base[c] * (1 - metal) * 0.96F / (1 - specular[0]);
    const mesh::MetalAndColor solved = mesh::SolveMetalness(diffuse, specular);
    EXPECT_NEAR(solved.metallic, metal, 0.005);
    EXPECT_THAT(solved.base_color, Pointwise(FloatNear(0.005F), base));
  }
}

TEST_F(SourceMaterials, GoldIsAMetalOfItsSpecularColour) {
  material.canonical.factors.base_color = {0, 0, 0, 0.5F};
  material.specular_glossiness = {{1, 0.766F, 0.336F}, 0.75F};
  EXPECT_THAT(Maps(), IsEmpty());
  EXPECT_THAT(result.factors.base_color, ElementsAre(1, 0.766F, 0.336F, 0.5F));
  EXPECT_EQ(result.factors.metallic, 1);
  EXPECT_EQ(result.factors.roughness, 0.25F);
}

TEST_F(SourceMaterials, SpecularGlossinessMapsAreConvertedPixelByPixel) {
  const Pixel gold = MakePixel(255, 226, 157);
  material.specular_glossiness = {{1, 1, 1}, 0.5F};
  material.Bind({texture_role::kBaseColor, 1}, Embedded("d", {Grey(0), MakePixel(200, 30, 30, 77)}));
  material.Bind({source_role::kSpecularGlossiness, 1}, File("s.png", {gold, Grey(SrgbOf(0.04), 0)}));
  EXPECT_THAT(Maps(), ElementsAre("base_color m.converted_base_color",
                                  "metallic_roughness m.converted_metallic_roughness"));
  EXPECT_THAT(PixelsOf("m.converted_base_color"),
              ElementsAre(IsNearPixel(gold), IsNearPixel(MakePixel(200, 30, 30, 77))));
  EXPECT_THAT(PixelsOf("m.converted_metallic_roughness"),
              ElementsAre(IsNearPixel(MakePixel(255, 128, 255)), IsNearPixel(MakePixel(255, 255, 0))));
  EXPECT_THAT(result.factors.base_color, ElementsAre(1, 1, 1, 1));
  EXPECT_EQ(result.factors.metallic * result.factors.roughness, 1);
  EXPECT_EQ(result.textures.at(1).uv_set, 1);
}

TEST_F(SourceMaterials, ASmallerMapIsSampledAsAGpuWould) {
  material.specular_glossiness.emplace();
  material.Bind({source_role::kSpecular}, File("s.png", std::vector(4, Grey(0))));
  material.Bind({source_role::kGlossiness}, File("g.png", {Grey(255), Grey(55)}));
  const auto roughness = [&] {
    Maps();
    std::vector<int> levels;
    for (const Pixel pixel : PixelsOf("m.converted_metallic_roughness"))
      levels.push_back(ChannelOf(pixel, 1));
    return levels;
  };
  EXPECT_THAT(roughness(), ElementsAre(50, 50, 150, 150));
  material.canonical.textures[1].sampler.wrap_u = TextureWrap::kClamp;
  EXPECT_THAT(roughness(), ElementsAre(0, 50, 150, 200));
  EXPECT_THAT(context.warnings, IsEmpty());

  material.canonical.textures[1].transform.scale = {3, 3};
  EXPECT_THAT(roughness(), ElementsAre(100, 100, 100, 100));
  EXPECT_THAT(context.warnings, ElementsAre(HasSubstr("\"g.png\"")));
}

TEST_F(SourceMaterials, AMissingSpecularMapLeavesANonMetalAndNoMirror) {
  material.specular_glossiness.emplace();
  material.Bind({texture_role::kBaseColor}, File("d.png", {Grey(99)}));
  material.Bind({source_role::kSpecular}, File("s.png", {}));
  EXPECT_THAT(Maps(), ElementsAre("base_color d.png"));
  EXPECT_EQ(result.factors.metallic, 0);
  EXPECT_THAT(context.warnings, ElementsAre(HasSubstr("s.png")));
}

TEST_F(SourceMaterials, MaterialsThatAreAlikeShareTheirConvertedMaps) {
  material.specular_glossiness.emplace();
  material.Bind({source_role::kGlossiness}, File("g.png", {Grey(9)}));
  SourceMaterial twin = material;
  twin.name = "a";
  Ok(mesh::AddMaterials(context, {material, twin}, images, {}));
  ASSERT_EQ(context.assets.size(), 3U);
  EXPECT_EQ(context.assets[1].references.at(0).name, "a.converted_metallic_roughness");
  EXPECT_EQ(context.assets[1].references, context.assets[2].references);
}

}  // namespace
}  // namespace galley::test
