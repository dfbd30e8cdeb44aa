#include "kinds/mesh/fbx/phong.h"

namespace galley::mesh::fbx {
namespace {

class PhongReader {
 public:
  PhongReader(const Properties& given, Writer writer, MaterialDraft& draft)
      : given_(given), writer_(writer), draft_(draft) {}

  /// A map takes the place of its colour, and the colour's factor multiplies either.
  void ReadDiffuse() {
    std::optional<Map> map = Bind("DiffuseColor", texture_role::kBaseColor);
    const bool replaces_color = map && !map->is_tinted;
    const bool replaces_factor = Bind("DiffuseFactor", texture_role::kBaseColor).has_value();
    const Vector diffuse = DiffuseOf(given_);
    draft_.SetBaseColor(replaces_color    ? kWhite * given_.Real("DiffuseFactor", 1)
                        : replaces_factor ? given_.Triple("DiffuseColor", kWhite)
                                          : diffuse);
  }

  void ReadEmissive() {
    Vector color = given_.Triple("EmissiveColor", given_.Triple("Emissive"));
    double factor = given_.Real("EmissiveFactor", 1);
    if (const std::optional<Map> map = Bind("EmissiveColor", texture_role::kEmissive)) {
      if (!map->is_tinted || color == Vector()) color = kWhite;
      // In 3ds Max the map also takes the place of the amount of self-illumination.
      if (writer_ == Writer::kMax) factor = 1;
    }
    if (Bind("EmissiveFactor", texture_role::kEmissive)) factor = 1;
    draft_.SetEmissive(color * factor);
  }

  /// The transparency is a colour times a factor, and tools use different halves of that. Maya always gives
  /// the factor as 1, and 3ds Max and Blender vary the factor and may leave the colour out. Each of them
  /// takes white in a map as opaque.
  void ReadOpacity() {
    const double factor = given_.Real("TransparencyFactor", 0);
    const double color = MeanOf(given_.Triple("TransparentColor"));
    const Property* stated = given_.FindOwn("Opacity");
    double opacity = stated != nullptr && stated->count > 0 ? stated->numbers[0] : 1 - factor * color;
    if (factor > 0 && factor < 1)
      opacity = 1 - factor * (writer_ == Writer::kBlender || color == 0 ? 1 : color);
    for (const std::string_view property : {"TransparentColor", "TransparencyFactor"}) {
      if (Bind(property, texture_role::kOpacity)) opacity = 1;
    }
    draft_.SetOpacity(opacity);
  }

  /// Blender writes a shininess of 100 times (1 - roughness) squared, and links its roughness map to it as it
  /// is.
  void ReadRoughness(bool is_lambert) {
    const double shininess = given_.Real("ShininessExponent", given_.Real("Shininess", 0));
    draft_.Factors().roughness = is_lambert ? 1 : classic::RoughnessOfShininess(Strength(shininess), 100);
    const char* role = writer_ == Writer::kBlender ? texture_role::kRoughness : source_role::kGlossiness;
    for (const std::string_view property : {"ShininessExponent", "Shininess"}) {
      if (Bind(property, role)) draft_.Factors().roughness = 1;
    }
  }

  void ReadSpecular(bool is_lambert) {
    const double factor = given_.Real("SpecularFactor", 1);
    Vector specular = given_.Triple("SpecularColor", kWhite * 0.5) * factor;
    const double reflection_factor = given_.Real("ReflectionFactor", 0);
    const Vector reflection = given_.Triple("ReflectionColor") * reflection_factor;
    draft_.Factors().metallic = 0;
    if (writer_ == Writer::kBlender) {
      draft_.Factors().metallic =
          Bind("ReflectionFactor", texture_role::kMetallic) ? 1 : Fraction(reflection_factor);
      // Blender writes half of its specular level, and repeats its base colour as the specular colour.
      specular = kWhite * (given_.Find("SpecularFactor") != nullptr ? 2 * factor : 0.5);
    } else if (!is_lambert && reflection != Vector()) {
      draft_.AddParameter("phong.reflection", {reflection.x, reflection.y, reflection.z});
    }
    for (const std::string_view property : {"SpecularColor", "SpecularFactor"}) {
      if (Bind(property, classic::kSpecularColorRole)) return;
    }
    if (!is_lambert)
      classic::SetSpecularColor(draft_.Material().canonical,
                                {Fraction(specular.x), Fraction(specular.y), Fraction(specular.z)});
  }

  void ReadRelief() {
    const bool has_normals = Bind("NormalMap", texture_role::kNormal).has_value();
    const bool has_bumps = Bind("Bump", source_role::kBump).has_value();
    // Several exporters write 0 here when they mean nothing by it.
    const double strength = given_.Real("BumpFactor", 1);
    if ((has_normals || has_bumps) && strength > 0) draft_.Factors().normal_scale = Strength(strength);
    Bind("DisplacementColor", texture_role::kHeight);
  }

  /// Exporters often repeat the diffuse map as the ambient one. Any other is light that has been baked.
  void ReadAmbient() {
    for (const std::string_view property : {"AmbientColor", "AmbientFactor"}) {
      MapLink* link = Link(property);
      draft_.SkipIfBound(link);
      if (link != nullptr && !link->is_read) draft_.Bind(link, texture_role::kOcclusion);
    }
  }

 private:
  MapLink* Link(std::string_view property) {
    const std::span<MapLink> links = draft_.Links();
    const auto found = std::ranges::find(links, property, &MapLink::property);
    return found != links.end() ? &*found : nullptr;
  }

  std::optional<Map> Bind(std::string_view property, std::string_view role) {
    return draft_.Bind(Link(property), role);
  }

  const Properties& given_;
  Writer writer_;
  MaterialDraft& draft_;
};

}  // namespace

void ReadPhong(const Properties& given, bool is_lambert, Writer writer, MaterialDraft& draft) {
  PhongReader reader(given, writer, draft);
  reader.ReadDiffuse();
  reader.ReadEmissive();
  reader.ReadOpacity();
  reader.ReadRoughness(is_lambert);
  reader.ReadSpecular(is_lambert);
  reader.ReadRelief();
  reader.ReadAmbient();
}

Vector DiffuseOf(const Properties& given) {
  // The oldest files have only the product.
  const Vector product = given.Triple("Diffuse", kWhite);
  const double factor = given.Real("DiffuseFactor", 1);
  return given.Find("DiffuseColor") != nullptr ? given.Triple("DiffuseColor") * factor : product;
}

}  // namespace galley::mesh::fbx
