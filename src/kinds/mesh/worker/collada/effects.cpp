#include "kinds/mesh/worker/collada/effects.h"

#include <fmt/core.h>

#include "kinds/mesh/classic/numbers.h"
#include "kinds/mesh/worker/collada/properties.h"

namespace galley::mesh::collada {
namespace {

constexpr Omission kInvisibleEffects{
    Omission::Weight::kNote,
    "these materials would be invisible, and are taken to be opaque, since many "
    "exporters turn transparency round",
    "to hide a mesh, hide its node or leave it out of the export"};
constexpr Omission kReflections{Omission::Weight::kNote,
                                "the mirror reflections of these materials are not kept",
                                "make them metals in a .material file, or export as glTF"};
constexpr Omission kTurnedMaps{Omission::Weight::kWarning,
                               "the rotation of a texture is ignored in these materials",
                               "rotate the UVs instead, or export as glTF"};
constexpr Omission kDroppedUvs{Omission::Weight::kWarning,
                               "these materials have a map on a third UV set, and it uses the first instead",
                               "make that set the first or the second"};

TextureWrap WrapCalled(std::string_view name) {
  if (name == "MIRROR") return TextureWrap::kMirror;
  return name == "CLAMP" || name == "BORDER" || name == "MIRROR_ONCE" ? TextureWrap::kClamp
                                                                      : TextureWrap::kRepeat;
}

TextureFilter FilterCalled(std::string_view name) {
  return name.starts_with("NEAREST") ? TextureFilter::kNearest : TextureFilter::kLinear;
}

/// A *slot* is an element such as `diffuse`, which holds a value, a map, or a link to a parameter.
class EffectReader {
 public:
  EffectReader(Document& document, Element material, std::string name, Images& images,
               const UvChooser& choose_uvs)
      : document_(document),
        images_(images),
        choose_uvs_(choose_uvs),
        element_(material),
        instance_(document.Child(material, "instance_effect")),
        effect_(document.Follow(AttributeOf(instance_, "url"), "effect")),
        profile_(document.Child(effect_, "profile_COMMON")),
        technique_(document.Child(profile_, "technique")),
        material_(classic::PlainMaterial(std::move(name))),
        canonical_(material_.canonical) {
    for (const char* model : {"phong", "blinn", "lambert", "constant"}) {
      if (!shader_) shader_ = document.Child(technique_, model);
    }
  }

  SourceMaterial Read() && {
    ReadColors();
    ReadHighlight();
    ReadOpacity();
    const Element bump = Extra("bump");
    Bind(bump, AttributeOf(bump, "bumptype") == "NORMALMAP" ? texture_role::kNormal : source_role::kBump);
    Bind(Extra("displacement"), texture_role::kHeight);
    // Ambient light is the game's to choose, but a map in its slot is baked occlusion.
    Bind(Slot("ambient"), texture_role::kOcclusion);
    canonical_.double_sided = ScalarOf(Extra("double_sided")).value_or(0) != 0;
    for (const Element owner : {element_, effect_}) ReadProperties(document_, owner, canonical_.parameters);
    return std::move(material_);
  }

 private:
  Element Slot(const char* name) { return document_.Child(shader_, name); }

  /// Each exporter puts its additions at a level of its own.
  Element Extra(const char* name) {
    Element found = Slot(name);
    for (const Element owner : {shader_, technique_, profile_, effect_, element_}) {
      const Element extra = document_.Extra(owner, name);
      if (!found) found = extra;
    }
    return found;
  }

  /// Returns the `setparam` or `newparam` that gives a parameter its value.
  Element Parameter(std::string_view sid) const {
    const std::string text(sid);
    if (const Element set = instance_.find_child_by_attribute("setparam", "ref", text.c_str())) return set;
    for (const Element owner : {technique_, profile_, effect_}) {
      if (const Element declared = owner.find_child_by_attribute("newparam", "sid", text.c_str()))
        return declared;
    }
    return {};
  }

  Element ValueIn(Element slot) {
    if (const Element link = document_.Child(slot, "param")) {
      return Parameter(AttributeOf(link, "ref")).find_child([](Element each) {
        return std::string_view(each.name()).starts_with("float");
      });
    }
    return document_.Child(slot, slot.child("color") ? "color" : "float");
  }

  std::optional<Float4> ColorIn(Element slot) {
    std::string_view text = TextOf(ValueIn(slot));
    Float4 color{0, 0, 0, 1};
    const std::size_t count = classic::TakeFloats(text, color);
    if (count == 0) return std::nullopt;
    if (count < 3) color = {color[0], color[0], color[0], 1};
    for (float& channel : color) channel = std::max(0.0F, channel);
    return color;
  }

  std::optional<float> ScalarIn(Element slot) { return ScalarOf(ValueIn(slot)); }

  void ReadColors() {
    // A constant material shows its emission whatever the light.
    canonical_.unlit = IsCalled(shader_, "constant");
    const bool shows_emission = canonical_.unlit && !shader_.child("diffuse");
    const Element base = Slot(shows_emission ? "emission" : "diffuse");
    const Float4 color = ColorIn(base).value_or(Float4{1, 1, 1, 1});
    for (std::size_t i = 0; i < 3; ++i) canonical_.factors.base_color[i] = std::min(color[i], 1.0F);
    Bind(base, texture_role::kBaseColor);
    const float level = std::clamp(ScalarIn(Extra("emission_level")).value_or(1), 0.0F, 1.0F);
    if (shows_emission) return;
    const Float4 emission = ColorIn(Slot("emission")).value_or(Float4{});
    canonical_.factors.emissive = Narrow(Widen(emission) * level);
    Bind(Slot("emission"), texture_role::kEmissive);
  }

  void ReadHighlight() {
    constexpr float kMostShininess = 100;
    canonical_.factors.roughness =
        classic::RoughnessOfShininess(ScalarIn(Slot("shininess")).value_or(0), kMostShininess);
    const float level = std::clamp(ScalarIn(Extra("spec_level")).value_or(1), 0.0F, 1.0F);
    if (const std::optional<Float4> specular = ColorIn(Slot("specular")))
      classic::SetSpecularColor(canonical_, Narrow(Widen(*specular) * level));
    Bind(Slot("specular"), classic::kSpecularColorRole);
    Bind(Slot("shininess"), source_role::kGlossiness);
    classic::SetIndexOfRefraction(canonical_, ScalarIn(Slot("index_of_refraction")).value_or(1));

    const float reflectivity = std::clamp(ScalarIn(Slot("reflectivity")).value_or(0), 0.0F, 1.0F);
    const std::optional<Float4> reflective = ColorIn(Slot("reflective"));
    Bind(Slot("reflective"), nullptr);
    // Blender writes how metallic a material is as a reflectivity with no colour.
    if (!reflective && document_.IsWrittenBy("Blender")) canonical_.factors.metallic = reflectivity;
    if (reflective && reflectivity > 0 && Widen(*reflective) != Vector())
      document_.Model().Report(kReflections, material_.name);
  }

  /// Returns how to read the transparent colour, as "A_ONE" or "RGB_ZERO". Version 1.4.0 could not say, and
  /// the exporters of its time meant that white is clear.
  std::string_view OpaqueModeOf(Element transparent) const {
    if (const pugi::xml_attribute mode = transparent.attribute("opaque")) return mode.value();
    const bool is_early = transparent && AttributeOf(document_.Root(), "version") == "1.4.0";
    return is_early || document_.IsWrittenBy("FBX COLLADA") || document_.IsWrittenBy("Google SketchUp 6") ||
                   document_.IsWrittenBy("Google SketchUp 7.0")
               ? "RGB_ZERO"
               : "A_ONE";
  }

  void ReadOpacity() {
    const Element slot = Slot("transparent");
    const std::optional<Float4> given = ColorIn(slot);
    const std::optional<float> amount = ScalarIn(Slot("transparency"));
    const std::string_view mode = OpaqueModeOf(slot);
    if (slot.child("texture")) {
      const bool has_gain = mode.ends_with("ONE") && amount > 0.0F;
      return Bind(slot, mode.ends_with("ONE") ? texture_role::kOpacity : source_role::kTransparency,
                  has_gain ? amount.value_or(1) : 1);
    }
    if (!given && !amount) return;
    const Float4 color = given.value_or(Float4{1, 1, 1, 1});
    const double luminance = 0.212671 * color[0] + 0.715160 * color[1] + 0.072169 * color[2];
    const double share =
        std::clamp((mode.starts_with("RGB") ? luminance : color[3]) * amount.value_or(1), 0.0, 1.0);
    const auto opacity = static_cast<float>(mode.ends_with("ZERO") ? 1 - share : share);
    // Blender leaves no doubt, since it writes no amount.
    const bool is_doubtful = opacity < 1e-6F && (amount || !document_.IsWrittenBy("Blender"));
    if (is_doubtful) document_.Model().Report(kInvisibleEffects, material_.name);
    classic::SetOpacity(canonical_, is_doubtful ? 1 : opacity);
  }

  /// Follows a map's link to its image: through a sampler and a surface in version 1.4, through a sampler in
  /// 1.5, or directly as some exporters have it.
  Element ImageOf(std::string_view link, Element sampler) {
    if (const Element instance = document_.Child(sampler, "instance_image"))
      link = AttributeOf(instance, "url");
    if (const Element source = document_.Child(sampler, "source")) link = TextOf(source);
    if (const Element surface = document_.Child(Parameter(link), "surface"))
      link = TextOf(document_.Child(surface, "init_from"));
    // A material of version 1.5 may give the sampler another image.
    if (const Element replacement = Parameter(AttributeOf(sampler.parent(), "sid")).child("sampler_image"))
      link = AttributeOf(replacement, "url");
    return document_.Follow(link, "image");
  }

  /// Maya's placement of a map, which other exporters write too, comes before the sampler's wrapping.
  void ReadPlacement(Element texture, TextureBinding& binding) {
    const auto number = [&](const char* name, float fallback) {
      return ScalarOf(document_.Extra(texture, name)).value_or(fallback);
    };
    binding.transform = classic::FromBottomLeft({number("repeatU", 1), number("repeatV", 1)},
                                                {number("offsetU", 0), number("offsetV", 0)});
    if (number("wrapU", 1) == 0) binding.sampler.wrap_u = TextureWrap::kClamp;
    if (number("wrapV", 1) == 0) binding.sampler.wrap_v = TextureWrap::kClamp;
    if (number("mirrorU", 0) != 0) binding.sampler.wrap_u = TextureWrap::kMirror;
    if (number("mirrorV", 0) != 0) binding.sampler.wrap_v = TextureWrap::kMirror;
    // Each tool turns a map about a point of its own, and the file does not say which.
    if (number("rotateUV", 0) != 0) document_.Model().Report(kTurnedMaps, material_.name);
    if (binding.role == texture_role::kNormal || binding.role == source_role::kBump)
      canonical_.factors.normal_scale = number("amount", 1);
    // These change nothing while they are 1, and are otherwise left to be reported.
    for (const Element extra : texture.children("extra")) {
      for (const Element technique : extra.children("technique")) {
        for (const char* name : {"amount", "coverageU", "coverageV"}) {
          if (ScalarOf(technique.child(name)) == 1.0F) document_.Child(technique, name);
        }
      }
    }
  }

  /// Binds a slot's map, if it has one. With no role, it reports the map. Any further layers are left to be
  /// reported.
  void Bind(Element slot, const char* role, float gain = 1) {
    ValueIn(slot);
    const Element texture = document_.Child(slot, "texture");
    if (!texture) return;
    const std::string_view link = AttributeOf(texture, "texture");
    Element sampler = Parameter(link).child("sampler2D");
    if (!sampler)
      sampler =
          profile_.find_child_by_attribute("newparam", "sid", std::string(link).c_str()).child("sampler2D");
    const auto report = [&] {
      document_.Model().Report(classic::kUnreadMaps, fmt::format("{} {}", slot.name(), link));
    };
    if (role == nullptr) {
      document_.UseWhole(texture);
      return report();
    }
    TextureBinding binding{role};
    binding.sampler = {WrapCalled(TextOf(document_.Child(sampler, "wrap_s"))),
                       WrapCalled(TextOf(document_.Child(sampler, "wrap_t"))),
                       FilterCalled(TextOf(document_.Child(sampler, "magfilter"))),
                       FilterCalled(TextOf(document_.Child(sampler, "minfilter")))};
    ReadPlacement(texture, binding);
    const std::optional<std::size_t> image = images_.IndexOf(ImageOf(link, document_.Use(sampler)));
    if (!image) return;
    // Whatever mode an exporter states, it means the alpha of a map that is the base colour too.
    if (binding.role == source_role::kTransparency &&
        classic::ImageOfRole(material_, texture_role::kBaseColor) == image)
      binding.role = texture_role::kOpacity;
    const std::size_t uv_set = choose_uvs_(AttributeOf(texture, "texcoord"));
    if (uv_set > 1) document_.Model().Report(kDroppedUvs, material_.name);
    binding.uv_set = uv_set == 1 ? 1 : 0;
    if (!classic::BindMap(material_, std::move(binding), *image, gain)) report();
  }

  Document& document_;
  Images& images_;
  const UvChooser& choose_uvs_;
  Element element_;
  Element instance_;
  Element effect_;
  Element profile_;
  Element technique_;
  Element shader_;
  SourceMaterial material_;
  CanonicalMaterial& canonical_;
};

}  // namespace

SourceMaterial ReadEffect(Document& document, Element material, std::string name, Images& images,
                          const UvChooser& choose_uvs) {
  return EffectReader(document, material, std::move(name), images, choose_uvs).Read();
}

}  // namespace galley::mesh::collada
