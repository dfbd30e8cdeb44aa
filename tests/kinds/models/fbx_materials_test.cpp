#include "kinds/material/canonical.h"
#include "kinds/models/fbx_text.h"

namespace galley::test::fbx {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kBlender = "Blender (stable FBX IO) - 4.0.2 - 5.8.13";

/// A triangle with one material.
class FbxMaterial : public testing::Test {
 protected:
  void Start(const std::string& properties, const char* creator = "FBX SDK") {
    file = {};
    file.creator = creator;
    node = file.Node("tile", "Mesh");
    file.Mesh(node);
    material = file.Material(node, properties);
  }

  void Map(std::string_view property, std::string_view path, const std::string& properties = {}) {
    file.Texture(material, property, path, properties);
  }

  const CanonicalMaterial& Read() {
    model = Ok(file.Read());
    return read = Unpack<CanonicalMaterial>(model.Get("material", "paint").product)
                      .value_or(CanonicalMaterial());
  }

  /// Returns each texture as "role=path".
  std::vector<std::string> Maps() const {
    std::vector<std::string> maps;
    for (const TextureBinding& binding : read.textures)
      maps.push_back(binding.role + '=' + model.Get("material", "paint").references.at(maps.size()).path);
    return maps;
  }

  std::vector<float> Parameter(std::string_view name) const {
    const auto found = std::ranges::find(read.parameters, name, &CanonicalParameter::name);
    return found != read.parameters.end() ? found->numbers : std::vector<float>();
  }

  FbxText file;
  int node = 0;
  int material = 0;
  Model model;
  CanonicalMaterial read;
};

TEST_F(FbxMaterial, EveryShaderOfMayaAndMaxGivesItsColourMetalAndRoughness) {
  for (const auto& [color, metal, roughness] : std::vector<std::array<const char*, 3>>{
           {"Maya|baseColor", "Maya|metalness", "Maya|specularRoughness"},
           {"Maya|base_color", "Maya|metallic", "Maya|roughness"},
           {"3dsMax|Parameters|base_color", "3dsMax|Parameters|metalness", "3dsMax|Parameters|roughness"},
           {"3dsMax|Parameters|base_color", "3dsMax|Parameters|base_metalness",
            "3dsMax|Parameters|specular_roughness"},
           {"3dsMax|main|baseColor", "3dsMax|main|metalness", "3dsMax|main|roughness"}}) {
    Start(Triple(color, {0.75, 0.5, 0.25}) + Real(metal, 1) + Real(roughness, 0.125) +
          Real("ShininessExponent", 2));
    const MaterialFactors factors = Read().factors;
    EXPECT_THAT(factors.base_color, ElementsAre(0.75, 0.5, 0.25, 1)) << color;
    EXPECT_EQ(factors.metallic, 1) << metal;
    EXPECT_EQ(factors.roughness, 0.125) << roughness;
    EXPECT_THAT(model.notes, IsEmpty());
  }
}

TEST_F(FbxMaterial, AMapReplacesItsValueAndIsMultipliedByItsWeight) {
  Start(Triple("Maya|baseColor", {}) + Real("Maya|base", 0.5) + Real("Maya|specularRoughness", 0.2) +
        Real("Maya|emission", 3) + Triple("Maya|emissionColor", {}));
  Map("Maya|baseColor", "c.png");
  Map("Maya|specularRoughness", "r.png");
  Map("Maya|emissionColor", "e.png");
  const MaterialFactors factors = Read().factors;
  EXPECT_THAT(factors.base_color, ElementsAre(0.5, 0.5, 0.5, 1));
  EXPECT_EQ(factors.roughness, 1);
  EXPECT_THAT(factors.emissive, ElementsAre(3, 3, 3));
  EXPECT_THAT(Maps(), ElementsAre("base_color=c.png", "roughness=r.png", "emissive=e.png"));
}

TEST_F(FbxMaterial, AMapThatIsSwitchedOffIsNotBound) {
  Start(Triple("Maya|base_color", {1, 0, 0}) + Real("Maya|use_color_map", 0) +
        Real("Maya|use_normal_map", 1));
  Map("Maya|TEX_color_map", "c.png");
  Map("Maya|TEX_normal_map", "n.png");
  Map("Maya|TEX_brdf_lut", "lut.dds");
  EXPECT_THAT(Read().factors.base_color, ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(Maps(), ElementsAre("normal=n.png"));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST_F(FbxMaterial, GlossinessIsInverted) {
  for (const char* flag : {"3dsMax|main|useGlossiness", "3dsMax|Parameters|roughness_inv"}) {
    Start(Real(flag, 1) + Real("3dsMax|main|roughness", 0.75));
    EXPECT_EQ(Read().factors.roughness, 0.25) << flag;
  }
}

TEST_F(FbxMaterial, SpecularGoldBecomesAGoldenMetal) {
  Start(Triple("3dsMax|main|baseColor", {}) + Triple("3dsMax|main|Specular", {1, 0.75, 0.25}) +
        Real("3dsMax|main|glossiness", 0.75));
  const MaterialFactors factors = Read().factors;
  EXPECT_THAT(Widen(factors.base_color), IsAt(1, 0.75, 0.25));
  EXPECT_NEAR(factors.metallic, 1, 1e-3);
  EXPECT_NEAR(factors.roughness, 0.25, 1e-6);
}

TEST_F(FbxMaterial, ACoatIsKeptAndSubsurfaceIsReportedOnlyWhileItIsOn) {
  const std::string shader =
      Triple("Maya|baseColor", {1, 1, 1}) + Real("Maya|coat", 0.5) + Real("Maya|subsurfaceScale", 2);
  Start(shader + Real("Maya|subsurface", 0));
  Read();
  EXPECT_THAT(Parameter("KHR_materials_clearcoat.clearcoatFactor"), ElementsAre(0.5));
  EXPECT_THAT(model.notes, IsEmpty());
  Start(shader + Real("Maya|subsurface", 1));
  Read();
  EXPECT_THAT(model.notes, ElementsAre(HasSubstr(R"("subsurface", "subsurfaceScale")")));
}

TEST_F(FbxMaterial, AnUnknownShaderGivesItsPhongValuesAndAWarning) {
  Start(Triple("DiffuseColor", {0, 1, 0}) + Triple("3dsMax|basic|diffuse", {0, 1, 0}) +
        Real("3dsMax|basic|reflection_metalness", 1));
  EXPECT_THAT(Read().factors.base_color, ElementsAre(0, 1, 0, 1));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("a shader that galley does not know")));
  EXPECT_THAT(model.notes, IsEmpty());
}

TEST_F(FbxMaterial, OnlyBlenderMeansMetalByReflection) {
  const std::string properties = Real("ReflectionFactor", 1) + Real("ShininessExponent", 25);
  Start(properties);
  EXPECT_EQ(Read().factors.metallic, 0);
  Start(properties, kBlender);
  EXPECT_EQ(Read().factors.metallic, 1);
  EXPECT_EQ(read.factors.roughness, 0.5);
  Map("ShininessExponent", "r.png");
  Map("ReflectionFactor", "m.png");
  Read();
  EXPECT_THAT(Maps(), ElementsAre("roughness=r.png", "metallic=m.png"));
}

TEST_F(FbxMaterial, PhongsFactorsMultiplyItsMapsAndItsColourOnlyWhereItIsATint) {
  const std::string properties =
      Triple("DiffuseColor", {1, 0, 0}) + Real("DiffuseFactor", 0.5) + Real("EmissiveFactor", 4);
  Start(properties);
  Map("DiffuseColor", "c.png");
  Map("EmissiveColor", "e.png");
  EXPECT_THAT(Read().factors.base_color, ElementsAre(0.5, 0.5, 0.5, 1));
  EXPECT_THAT(read.factors.emissive, ElementsAre(4, 4, 4));
  Start(properties);
  Map("DiffuseColor", "c.png", Whole("CurrentTextureBlendMode", 2));
  EXPECT_THAT(Read().factors.base_color, ElementsAre(0.5, 0, 0, 1));
}

TEST_F(FbxMaterial, EachToolsWayToSayTransparencyIsUnderstood) {
  const auto color = [](double gray) { return Triple("TransparentColor", {gray, gray, gray}); };
  const auto factor = [](double share) { return Real("TransparencyFactor", share); };
  for (const auto& [properties, alpha] : {std::pair(factor(0.75), 0.25),
                                          {color(1), 1},
                                          {factor(1), 1},
                                          {factor(1) + color(0.25), 0.75},
                                          {factor(0) + color(1), 1},
                                          {factor(1) + Real("Opacity", 0.5), 0.5}}) {
    Start(properties);
    EXPECT_EQ(Read().factors.base_color[3], alpha) << properties;
    EXPECT_EQ(read.alpha_mode, alpha < 1 ? AlphaMode::kBlend : AlphaMode::kOpaque) << properties;
  }
}

TEST_F(FbxMaterial, ATextureKeepsItsTransformAndItsWrapping) {
  // This is a quarter turn about the middle, which takes the top left corner to the bottom left.
  Start("");
  Map("DiffuseColor", "c.png",
      Triple("Rotation", {0, 0, 90}) + Triple("Translation", {1, 0, 0}) + Whole("WrapModeV", 1));
  const TextureBinding turned = Read().textures.at(0);
  EXPECT_THAT(turned.transform.offset, ElementsAre(FloatNear(0, 1e-6F), FloatNear(1, 1e-6F)));
  EXPECT_NEAR(turned.transform.rotation, 1.5708, 1e-4);
  EXPECT_EQ(turned.sampler.wrap_v, TextureWrap::kClamp);

  Start("", kBlender);
  Map("DiffuseColor", "c.png", Triple("Scaling", {0.25, 0.5, 1}));
  EXPECT_THAT(Read().textures.at(0).transform.scale, ElementsAre(4, 2));
}

TEST_F(FbxMaterial, FurtherLayersAndMapsWithNoPlaceAreReported) {
  Start("");
  const int layered = file.Add("LayeredTexture", "grime", "", "", material, "DiffuseColor");
  file.Texture(layered, "", "bottom.png");
  file.Texture(layered, "", "top.png");
  Map("ReflectionColor", "sky.png");
  Read();
  EXPECT_THAT(Maps(), ElementsAre("base_color=bottom.png"));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("\"grime\""), HasSubstr("\"ReflectionColor\"")));
}

TEST_F(FbxMaterial, EmbeddedPicturesOfOneNameStayApart) {
  // Each is a TGA of one pixel, red or blue.
  const auto embed = [&](const char* property, const char* path, const char* content) {
    file.Add("Video", "", "Clip",
             fmt::format("RelativeFilename: \"{}\"\nContent: ,\n\"{}\"\n", path, content),
             file.Texture(material, property, path));
  };
  Start("");
  embed("DiffuseColor", "body\\skin.tga", "AAACAAAAAAAAAAAAAQABABgAAAD/");
  embed("EmissiveColor", "head\\skin.tga", "AAACAAAAAAAAAAAAAQABABgA/wAA");
  Read();
  const std::vector<std::string> names = model.Names("texture");
  ASSERT_EQ(names.size(), 2);
  EXPECT_NE(model.Get("texture", names[0]).product, model.Get("texture", names[1]).product);
}

}  // namespace
}  // namespace galley::test::fbx
