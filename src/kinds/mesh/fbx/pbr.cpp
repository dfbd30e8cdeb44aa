#include "kinds/mesh/fbx/pbr.h"

#include <fmt/core.h>

namespace galley::mesh::fbx {
namespace {

constexpr std::string_view kSpecularExtension = "KHR_materials_specular";

constexpr InputKeys kBaseColor = "basecolor color";
constexpr InputKeys kMetalness = "metalness metallic basemetalness";
constexpr InputKeys kRoughness = "specularroughness roughness glossiness";

/// A layer of a shader, such as a coat or a sheen. While it is off, its other inputs cannot show.
struct Lobe {
  InputKeys enabled;
  InputKeys weight;
  InputKeys prefixes;
};

constexpr Lobe kCoat{"enableclearcoat", "coat coating clearcoat coatweight", "coat clearcoat"};
constexpr Lobe kSheen{"enablesheen", "sheen fuzzweight", "sheen fuzz"};
constexpr Lobe kTransmission{"enabletransmission", "transmission transparency transmissionweight",
                             "trans dispersion"};

/// A cooked material has no place for these, so their inputs are reported while they are on.
constexpr std::array<Lobe, 3> kOtherLobes = {
    {{"", "subsurface scattering subsurfaceweight", "subsurface sss"},
     {"", "thinfilm thinfilmweight thinfilmthickness", "thinfilm"},
     {"enablevolume", "volumethickness", "volume"}}};

class PbrReader {
 public:
  PbrReader(const ShaderInputs& inputs, MaterialDraft& draft) : inputs_(inputs), draft_(draft) {}

  void ReadBase(Vector diffuse) {
    const Vector color = ColorOrMap(kBaseColor, texture_role::kBaseColor, diffuse);
    draft_.SetBaseColor(color * inputs_.Number("base baseweight", 1));
    draft_.Material().canonical.double_sided = inputs_.Number("doublesided", 0) != 0;
    draft_.Material().canonical.unlit = inputs_.Number("unlit", 0) != 0;
  }

  /// 3ds Max has a switch that makes the value and the map a glossiness. In its PBR materials, 1 means that
  /// and 2 does not.
  void ReadMetalAndRoughness() {
    const bool has_specular_color = inputs_.Has("glossiness");
    const bool is_gloss = inputs_.Number("useglossiness", has_specular_color ? 1 : 2) == 1 ||
                          inputs_.Number("roughnessinv", 0) != 0;
    const double value = inputs_.Number(kRoughness, is_gloss ? 0 : 1);
    const bool has_map = Bind(kRoughness, is_gloss ? source_role::kGlossiness : texture_role::kRoughness);
    draft_.Factors().roughness = has_map ? 1 : Fraction(is_gloss ? 1 - value : value);
    if (!has_specular_color) {
      draft_.Factors().metallic = Fraction(NumberOrMap(kMetalness, texture_role::kMetallic, 0));
      return;
    }
    const Vector specular = ColorOrMap("specular", source_role::kSpecular, Vector());
    draft_.Material().specular_glossiness = {
        {Fraction(specular.x), Fraction(specular.y), Fraction(specular.z)},
        has_map ? 1 : 1 - draft_.Factors().roughness};
  }

  void ReadEmission() {
    constexpr InputKeys kWeight = "emission emissionweight emissiveintensity";
    // A weight of 1 is as bright as white at these luminances, which are the defaults of the two shaders that
    // have one.
    const double luminance =
        inputs_.Number("emissionluminance", 1000) / 1000 * inputs_.Number("emitluminance", 1500) / 1500;
    const bool has_weight = inputs_.Value(kWeight) != nullptr;
    double weight = inputs_.Number(kWeight, 1);
    Vector color = ColorOrMap("emissioncolor emitcolor emissive", texture_role::kEmissive, Vector());
    if (Bind(kWeight, texture_role::kEmissive)) {
      weight = 1;
      // 3ds Max's glTF material has no weight, and that is its name for the map of the colour.
      if (!has_weight) color = kWhite;
    }
    draft_.SetEmissive(color * (weight * luminance));
    constexpr double kNeutralKelvin = 6500;
    const Property* kelvin = inputs_.Value("emitkelvin");
    if (kelvin != nullptr)
      kelvin->is_read = kelvin->numbers[0] == kNeutralKelvin || color * weight == Vector();
  }

  void ReadOpacity() {
    draft_.SetOpacity(
        MeanOf(ColorOrMap("opacity geometryopacity cutout alpha", texture_role::kOpacity, kWhite)));
    CanonicalMaterial& material = draft_.Material().canonical;
    // Stingray takes its opacity from the alpha of the colour map.
    if (inputs_.Number("useopacitymap", 0) != 0 && draft_.Has(texture_role::kBaseColor)) {
      material.factors.base_color[3] = 1;
      material.alpha_mode = AlphaMode::kBlend;
    }
    if (const Property* cutoff = inputs_.Value("maskthreshold")) {
      material.alpha_mode = AlphaMode::kMask;
      material.factors.alpha_cutoff = Fraction(cutoff->numbers[0]);
    }
    // 3ds Max's glTF material counts glTF's three modes from 1.
    const double cutoff = inputs_.Number("alphacutoff", 0.5);
    if (const Property* mode = inputs_.Value("alphamode")) {
      material.alpha_mode = mode->numbers[0] == 2   ? AlphaMode::kMask
                            : mode->numbers[0] == 3 ? AlphaMode::kBlend
                                                    : AlphaMode::kOpaque;
      material.factors.alpha_cutoff = Fraction(cutoff);
      const Property* color = inputs_.Value(kBaseColor);
      if (color != nullptr && color->count == 4 && !draft_.Has(texture_role::kOpacity))
        material.factors.base_color[3] = Fraction(color->numbers[3]);
    }
  }

  void ReadRelief() {
    const bool has_normals = Bind("normal norm geometrynormal", texture_role::kNormal);
    const bool has_bumps = Bind("bump normalcamera", source_role::kBump);
    const double strength = inputs_.Number("bumpmapamt normalcamerafactor normal", 1);
    if ((has_normals || has_bumps) && strength > 0) draft_.Factors().normal_scale = Strength(strength);
    inputs_.Value("normalcamerausedas");
    const double occlusion = inputs_.Number("ambientocclusion", 1);
    if (Bind("ao ambientocclusion", texture_role::kOcclusion))
      draft_.Factors().occlusion_strength = Fraction(occlusion);
    Bind("displacement", texture_role::kHeight);
  }

  /// These layers are kept under the names that glTF's extensions give them.
  void ReadExtensions() {
    if (inputs_.Number("enableindexofrefraction", 1) != 0) {
      const double index = inputs_.Number("specularior transior indexofrefraction", 1.5);
      if (index != 1.5) AddNumber("KHR_materials_ior", "ior", index);
    }
    inputs_.Value("indexofrefraction");
    if (!draft_.Material().specular_glossiness) ReadSpecular();
    if (IsOn(kCoat)) {
      constexpr std::string_view kExtension = "KHR_materials_clearcoat";
      AddFactorAndMap(kExtension, "clearcoat", kCoat.weight);
      const bool is_gloss = inputs_.Number("coatroughnessinv", 0) != 0;
      if (is_gloss) AddNumber(kExtension, "clearcoatRoughnessFactor", 1 - inputs_.Number("coatroughness", 1));
      if (!is_gloss)
        AddFactorAndMap(kExtension, "clearcoatRoughness", "coatroughness clearcoatroughness coatrough");
      Bind("coatnormal clearcoatnormal geometrycoatnormal",
           fmt::format("{}.clearcoatNormalTexture", kExtension));
      inputs_.Value("coatnormal");
      inputs_.Skip("coatior coataffect coatanisoangle coatbumpmapamt clearcoatbumpmapamt");
    }
    if (IsOn(kSheen)) {
      constexpr std::string_view kExtension = "KHR_materials_sheen";
      AddColorAndMap(kExtension, "sheenColor", "sheencolor fuzzcolor", inputs_.Number(kSheen.weight, 1));
      AddNumber(kExtension, "sheenRoughnessFactor", inputs_.Number("sheenroughness fuzzroughness", 0));
    }
    if (IsOn(kTransmission)) {
      AddFactorAndMap("KHR_materials_transmission", "transmission", kTransmission.weight);
      inputs_.Value("transroughnesslock");
    }
  }

  /// Reading a lobe's weight to see whether it is on must not hide it from the report.
  void SkipLobesThatAreOff() {
    for (const Lobe& lobe : kOtherLobes) {
      const Property* weight = inputs_.Value(lobe.weight);
      if (IsOn(lobe) && weight != nullptr) weight->is_read = false;
    }
    // 3ds Max once wrote 1 for no anisotropy, and now writes 0.
    const Property* anisotropy = inputs_.Value("anisotropy");
    if (anisotropy != nullptr) anisotropy->is_read = anisotropy->numbers[0] == 1;
    inputs_.Skip("anisoangle anisomode anisochannel");
  }

  /// Stingray moves all of a material's maps together, with the origin at the bottom left.
  void MoveMaps() {
    const Property* offset = inputs_.Value("uvoffset");
    const Property* scale = inputs_.Value("uvscale");
    if (offset == nullptr || scale == nullptr || !FitsFloat(Widen(offset->numbers)) ||
        !FitsFloat(Widen(scale->numbers)))
      return;
    const Float3 start = Narrow(Widen(offset->numbers));
    const Float3 size = Narrow(Widen(scale->numbers));
    for (TextureBinding& binding : draft_.Material().canonical.textures)
      binding.transform = classic::FromBottomLeft({size[0], size[1]}, {start[0], start[1]});
  }

 private:
  bool Bind(InputKeys keys, std::string_view role) {
    return draft_.Bind(inputs_.Map(keys), role).has_value();
  }

  /// Each returns the factor for `role`, which is neutral if the input has a map.
  Vector ColorOrMap(InputKeys keys, std::string_view role, Vector fallback) {
    const Vector color = inputs_.Color(keys, fallback);
    return Bind(keys, role) ? kWhite : color;
  }

  double NumberOrMap(InputKeys keys, std::string_view role, double fallback) {
    return ColorOrMap(keys, role, kWhite * fallback).x;
  }

  bool IsOn(const Lobe& lobe) {
    const double enabled = inputs_.Number(lobe.enabled, -1);
    const bool has_weight =
        inputs_.Number(lobe.weight, enabled > 0 ? 1 : 0) > 0 || inputs_.Map(lobe.weight) != nullptr;
    if (enabled != 0 && has_weight) return true;
    inputs_.Skip(lobe.prefixes);
    return false;
  }

  void ReadSpecular() {
    constexpr InputKeys kWeight = "specular reflectivity specularweight";
    constexpr InputKeys kColor = "specularcolor reflcolor";
    if (inputs_.Number("enablespecular", 1) == 0) return inputs_.Skip("specular");
    if (const double weight = inputs_.Number(kWeight, 1); weight != 1)
      AddNumber(kSpecularExtension, "specularFactor", weight);
    if (inputs_.Color(kColor, kWhite) != kWhite || inputs_.Map(kColor) != nullptr)
      AddColorAndMap(kSpecularExtension, "specularColor", kColor, 1);
  }

  void AddNumber(std::string_view extension, std::string_view member, double number) {
    draft_.AddExtension(extension);
    draft_.AddParameter(fmt::format("{}.{}", extension, member), {number});
  }

  void AddFactorAndMap(std::string_view extension, std::string_view member, InputKeys keys) {
    AddNumber(extension, fmt::format("{}Factor", member),
              NumberOrMap(keys, fmt::format("{}.{}Texture", extension, member), 0));
  }

  void AddColorAndMap(std::string_view extension, std::string_view member, InputKeys keys, double weight) {
    const Vector color = ColorOrMap(keys, fmt::format("{}.{}Texture", extension, member), kWhite) * weight;
    draft_.AddExtension(extension);
    draft_.AddParameter(fmt::format("{}.{}Factor", extension, member), {color.x, color.y, color.z});
  }

  const ShaderInputs& inputs_;
  MaterialDraft& draft_;
};

}  // namespace

bool IsPbr(const ShaderInputs& inputs) {
  // V-Ray's and other renderers' shaders have a metalness too, and call their colour "diffuse".
  return !inputs.Has("diffuse diffusecolor") &&
         (inputs.Has("basecolor") || inputs.Has(kMetalness) || inputs.Has(kRoughness));
}

void ReadPbr(const ShaderInputs& inputs, Vector diffuse, MaterialDraft& draft) {
  PbrReader reader(inputs, draft);
  reader.ReadBase(diffuse);
  reader.ReadMetalAndRoughness();
  reader.ReadEmission();
  reader.ReadOpacity();
  reader.ReadRelief();
  reader.ReadExtensions();
  reader.SkipLobesThatAreOff();
  reader.MoveMaps();
  inputs.SkipWhatCannotShow();
}

}  // namespace galley::mesh::fbx
