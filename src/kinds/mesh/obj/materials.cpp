#include "kinds/mesh/obj/materials.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/classic/numbers.h"

namespace galley::mesh::obj {
namespace {

constexpr Omission kUndefinedMaterials{Omission::Weight::kWarning,
                                       "these materials are in no MTL file, so they are plain",
                                       "export the model again, with its materials"};
constexpr Omission kNoLibrary{Omission::Weight::kNote,
                              "the file names no MTL file, so these materials are plain",
                              "add a line \"mtllib NAME.mtl\", or export the model again with its materials"};
constexpr Omission kUnknownMtlStatements{Omission::Weight::kNote, "these MTL statements are not read",
                                         "if they matter, set the values in a .material file"};
constexpr Omission kUnreadableValues{Omission::Weight::kWarning,
                                     "these MTL values cannot be read, and are ignored",
                                     "write each as plain numbers, and each colour as red, green and blue"};
constexpr Omission kUnreadOptions{Omission::Weight::kWarning, "these options of maps are ignored",
                                  "apply them to the pictures themselves"};
constexpr Omission kLoneTr{
    Omission::Weight::kNote,
    "these materials have \"Tr 1\" and no \"d\", and are taken to be opaque, as scanning "
    "tools mean that",
    "add \"d 1\" to say so, or \"d 0\" to make them invisible"};
constexpr Omission kInvisible{Omission::Weight::kNote, "these materials have \"d 0\", so they are invisible",
                              "if they should be opaque, change that to \"d 1\""};
constexpr Omission kMirrors{Omission::Weight::kNote,
                            "these materials reflect their surroundings by \"illum\", which is not kept",
                            "add \"Pm 1\" to make them metals"};

struct MapKeyword {
  std::string_view keyword;
  const char* role;
  const char* role_in_blender = role;
};

// The order matters: see `classic::BindMap`.
constexpr std::array<MapKeyword, 28> kMapKeywords = {{
    {"map_kd", texture_role::kBaseColor},
    {"norm", texture_role::kNormal},
    {"map_norm", texture_role::kNormal},
    {"map_normal", texture_role::kNormal},
    {"map_kn", texture_role::kNormal},
    {"map_bump", source_role::kBump},
    {"bump", source_role::kBump},
    {"map_ao", texture_role::kOcclusion},
    {"map_ka", texture_role::kOcclusion},
    {"map_ke", texture_role::kEmissive},
    {"map_emissive", texture_role::kEmissive},
    {"map_orm", texture_role::kMetallicRoughness},
    {"map_pm", texture_role::kMetallic},
    {"map_refl", nullptr, texture_role::kMetallic},
    {"refl", nullptr, texture_role::kMetallic},
    {"map_pr", texture_role::kRoughness},
    {"map_ns", source_role::kGlossiness, texture_role::kRoughness},
    {"map_d", texture_role::kOpacity},
    {"map_opacity", texture_role::kOpacity},
    {"map_tr", source_role::kTransparency},
    {"disp", texture_role::kHeight},
    {"map_disp", texture_role::kHeight},
    {"map_ks", classic::kSpecularColorRole},
    {"map_ps", "KHR_materials_sheen.sheenColorTexture"},
    {"map_pc", "KHR_materials_clearcoat.clearcoatTexture"},
    {"map_pcr", "KHR_materials_clearcoat.clearcoatRoughnessTexture"},
    {"map_tf", "KHR_materials_transmission.transmissionTexture"},
    {"decal", nullptr},
}};

float MeanOf(const Float3& color) {
  return color[0] / 3 + color[1] / 3 + color[2] / 3;
}

/// Converts one material. Each statement is removed as it is used, and those that are left are reported.
class MaterialConverter {
 public:
  /// `most_shininess` is the `Ns` of a mirror.
  MaterialConverter(const std::string& name, MtlMaterial source, float most_shininess,
                    classic::ImageFiles& images, ModelBuilder& model)
      : source_(std::move(source)),
        most_shininess_(most_shininess),
        images_(images),
        model_(model),
        material_(classic::PlainMaterial(name)),
        canonical_(material_.canonical) {}

  SourceMaterial Convert() && {
    const float illumination = TakeScalar("illum").value_or(2);
    ReadColors(illumination);
    ReadOpacity(illumination);
    ReadLayers();
    for (const MapKeyword& map : kMapKeywords)
      ReadMap(map.keyword, source_.is_from_blender ? map.role_in_blender : map.role);
    if (canonical_.factors.base_color[3] == 0) model_.Report(kInvisible, material_.name);
    // These two only tune how a renderer filters maps.
    for (const std::string_view harmless : {"sharpness", "map_aat"}) Take(harmless);
    while (!source_.statements.empty()) {
      const std::string keyword = source_.statements.begin()->first;
      if (keyword.starts_with("map_")) {
        ReadMap(keyword, nullptr);
      } else if (const std::optional<MtlStatement> statement = Take(keyword)) {
        model_.Report(kUnknownMtlStatements, classic::Excerpt(statement->keyword));
      }
    }
    return std::move(material_);
  }

 private:
  std::optional<MtlStatement> Take(std::string_view keyword) {
    const auto found = source_.statements.find(keyword);
    if (found == source_.statements.end()) return std::nullopt;
    return std::move(source_.statements.extract(found).mapped());
  }

  /// One number stands for all three.
  std::optional<Float3> TakeColor(std::string_view keyword) {
    const std::optional<MtlStatement> statement = Take(keyword);
    if (!statement) return std::nullopt;
    std::string_view rest = statement->arguments;
    Float3 color{};
    const std::size_t count = classic::TakeFloats(rest, color);
    if (count == 0) {
      model_.Report(kUnreadableValues, classic::Excerpt(statement->keyword + ' ' + statement->arguments));
      return std::nullopt;
    }
    if (count < color.size()) color.fill(color[0]);
    for (float& channel : color) channel = std::max(0.0F, channel);
    return color;
  }

  std::optional<float> TakeScalar(std::string_view keyword) {
    const std::optional<Float3> color = TakeColor(keyword);
    return color ? std::optional(color->front()) : std::nullopt;
  }

  void ReadColors(float illumination) {
    MaterialFactors& factors = canonical_.factors;
    const Float3 diffuse = TakeColor("kd").value_or(Float3{1, 1, 1});
    factors.base_color = {diffuse[0], diffuse[1], diffuse[2], 1};
    // A colour that is only a little too bright is clamped, and is not taken for bytes.
    if (std::ranges::max(diffuse) > 10) classic::ScaleByteColors({&factors.base_color, 1});
    for (float& channel : factors.base_color) channel = std::min(channel, 1.0F);
    factors.emissive = TakeColor("ke").value_or(Float3{});
    const float from_shininess = classic::RoughnessOfShininess(TakeScalar("ns").value_or(0), most_shininess_);
    factors.roughness = std::min(TakeScalar("pr").value_or(from_shininess), 1.0F);
    if (const std::optional<Float3> specular = TakeColor("ks"))
      classic::SetSpecularColor(canonical_, *specular);
    classic::SetIndexOfRefraction(canonical_, TakeScalar("ni").value_or(1));
    canonical_.unlit = illumination == 0;

    // Ambient light is the game's to choose. But for a metal, Blender writes how metallic it is as the
    // ambient colour, beside an illumination model that reflects.
    const float ambient = TakeScalar("ka").value_or(1);
    const bool is_blender_metal = source_.is_from_blender && (illumination == 3 || illumination == 6);
    const std::optional<float> metallic = TakeScalar("pm");
    factors.metallic = std::min(metallic.value_or(is_blender_metal ? ambient : 0), 1.0F);
    if (!metallic && !is_blender_metal && (illumination == 3 || illumination == 5 || illumination == 8))
      model_.Report(kMirrors, material_.name);
  }

  void ReadOpacity(float illumination) {
    std::optional<float> opacity = TakeScalar("d");
    if (const std::optional<float> transparency = TakeScalar("tr"); transparency && !opacity) {
      if (*transparency >= 1) model_.Report(kLoneTr, material_.name);
      opacity = *transparency >= 1 ? 1 : 1 - *transparency;
    }
    // The filter is the light that passes through. 3ds Max repeats the opacity there, and Maya, whose every
    // material has the illumination model 4, writes its opacity nowhere else.
    const Float3 filter = TakeColor("tf").value_or(Float3{});
    const float mean = filter[0] == filter[1] && filter[1] == filter[2] ? filter[0] : MeanOf(filter);
    if (mean > 0 && (source_.is_from_blender || illumination == 6 || illumination == 7)) {
      classic::SetParameter(canonical_, "KHR_materials_transmission.transmissionFactor",
                            {std::min(mean, 1.0F)});
    } else if (mean > 0 && illumination == 4 && !opacity) {
      opacity = mean;
    } else if (mean != filter[0]) {
      model_.Report(kUnknownMtlStatements, "Tf");
    }
    classic::SetOpacity(canonical_, opacity.value_or(1));
  }

  /// Reads the rest of the extension for physically based materials. Blender writes each value even if it is
  /// zero.
  void ReadLayers() {
    if (const Float3 sheen = TakeColor("ps").value_or(Float3{}); sheen != Float3{})
      classic::SetParameter(canonical_, "KHR_materials_sheen.sheenColorFactor", {sheen.begin(), sheen.end()});
    const float coat = TakeScalar("pc").value_or(0);
    const float coat_roughness = TakeScalar("pcr").value_or(0);
    if (coat > 0 || source_.statements.contains("map_pc")) {
      classic::SetParameter(canonical_, "KHR_materials_clearcoat.clearcoatFactor", {coat});
      classic::SetParameter(canonical_, "KHR_materials_clearcoat.clearcoatRoughnessFactor", {coat_roughness});
    }
    const float anisotropy = TakeScalar("aniso").value_or(0);
    const float turns = std::min(TakeScalar("anisor").value_or(0), 1.0F);
    if (anisotropy > 0) {
      classic::SetParameter(canonical_, "KHR_materials_anisotropy.anisotropyStrength", {anisotropy});
      classic::SetParameter(canonical_, "KHR_materials_anisotropy.anisotropyRotation",
                            {turns * 2 * std::numbers::pi_v<float>});
    }
  }

  /// A map with no role is reported.
  void ReadMap(std::string_view keyword, const char* role) {
    const std::optional<MtlStatement> statement = Take(keyword);
    if (!statement) return;
    const MtlMap map = ParseMap(statement->arguments);
    // Blender writes a dot for an image that has no file.
    if (map.path.empty() || map.path == ".") return;
    const std::string path =
        classic::DecodePath(map.path, fmt::format("its materials file \"{}\"", source_.file), model_);
    const TextureWrap wrap = map.clamps ? TextureWrap::kClamp : TextureWrap::kRepeat;
    const std::size_t image = images_.IndexOf(path);
    TextureBinding binding{
        role != nullptr ? role : "", 0, classic::FromBottomLeft(map.scale, map.offset), {wrap, wrap}};
    if (role == nullptr || !classic::BindMap(material_, binding, image, map.gain))
      return model_.Report(classic::kUnreadMaps, statement->keyword + ' ' + path);
    if (binding.role == texture_role::kNormal ||
        (binding.role == source_role::kBump && !classic::ImageOfRole(material_, texture_role::kNormal)))
      canonical_.factors.normal_scale = map.bump_scale;
    ReportOptions(map, binding.role, image);
    if (binding.role != texture_role::kMetallicRoughness) return;
    binding.role = texture_role::kOcclusion;
    classic::BindMap(material_, std::move(binding), image);
  }

  void ReportOptions(const MtlMap& map, std::string_view role, std::size_t image) {
    for (const std::string& option : map.other_options)
      model_.Report(kUnreadOptions, classic::Excerpt(option));
    const bool is_base_alpha = map.channel == "m" && role == texture_role::kOpacity &&
                               classic::ImageOfRole(material_, texture_role::kBaseColor) == image;
    if (!map.channel.empty() && map.channel != "l" && !is_base_alpha)
      model_.Report(kUnreadOptions, classic::Excerpt("-imfchan " + map.channel));
    const bool has_no_factor = role == texture_role::kNormal || role == source_role::kBump ||
                               role == texture_role::kHeight || role == texture_role::kOcclusion ||
                               role == source_role::kGlossiness;
    if (map.gain != 1 && has_no_factor) model_.Report(kUnreadOptions, "-mm");
  }

  MtlMaterial source_;
  float most_shininess_;
  classic::ImageFiles& images_;
  ModelBuilder& model_;
  SourceMaterial material_;
  CanonicalMaterial& canonical_;
};

/// Blender 2.8 and 2.9 write 900 for a mirror, and name their version only in the OBJ file.
float MostShininess(std::string_view obj) {
  return obj.starts_with("# Blender v2.8") || obj.starts_with("# Blender v2.9") ? 900 : 1000;
}

}  // namespace

Status Materials::ReadLibraries(std::string_view names) {
  // A name may have spaces in it, so only its extension or a quote shows where it ends.
  while (!names.empty()) {
    std::string_view rest = names;
    if (const std::size_t close = names.find('"', 1);
        names.starts_with('"') && close != std::string_view::npos) {
      rest.remove_prefix(close + 1);
    } else {
      while (!rest.empty() && !AsciiLower(classic::TakeWord(rest)).ends_with(".mtl")) continue;
    }
    const std::string_view name =
        classic::Unquoted(classic::Trimmed(names.substr(0, names.size() - rest.size())));
    GALLEY_TRY(ReadLibrary(classic::DecodePath(name, "the OBJ file", model_)));
    names = rest.starts_with('#') ? "" : classic::Trimmed(rest);
  }
  return {};
}

Status Materials::ReadLibrary(const std::string& path) {
  if (!paths_.insert(path).second) return {};
  const Result<ByteSpan> bytes = context_.Read(path, PathSearch::kNearby);
  lacks_library_ = lacks_library_ || !bytes || bytes->empty();
  if (!bytes) {
    const Error& error = bytes.GetError();
    if (error.code == ErrorCode::kSystem || error.code == ErrorCode::kCancelled ||
        error.code == ErrorCode::kUnsupported)
      return error;
    model_.Warn("the model's materials are plain, because their file cannot be read: " + error.message,
                fmt::format("copy {} beside the model", path));
    return {};
  }
  if (LooksLikeUtf16(AsText(*bytes)))
    return Invalid(fmt::format("its materials file \"{}\" is UTF-16 text", path), "save it as UTF-8");
  if (bytes->empty())
    model_.Warn(fmt::format("the model's materials are plain, because \"{}\" is an empty file", path),
                "export the model again");
  ParseMtl(AsText(*bytes), path, library_);
  return {};
}

std::size_t Materials::IndexOf(const std::string& name) {
  const auto [known, is_new] = indices_.try_emplace(name);
  if (is_new) known->second = model_.AddMaterial(Convert(name));
  return known->second;
}

SourceMaterial Materials::Convert(const std::string& name) {
  const auto found = library_.materials.find(name);
  // "DefaultMaterial" is what converters call the material of faces that had none.
  const bool is_default = name.empty() || name == "DefaultMaterial";
  if (found == library_.materials.end()) {
    // Blender writes "(null)" for faces that have no material.
    if (!is_default && name != "(null)" && !lacks_library_)
      model_.Report(paths_.empty() ? kNoLibrary : kUndefinedMaterials, name);
    return is_default ? classic::PlainMaterial() : classic::PlainMaterial(name);
  }
  const float most_shininess = MostShininess(WithoutBom(AsText(context_.Source())));
  SourceMaterial material = MaterialConverter(name, found->second, most_shininess, images_, model_).Convert();
  if (is_default && !classic::ImageOfRole(material, texture_role::kBaseColor))
    material.name = classic::PlainMaterial().name;
  return material;
}

}  // namespace galley::mesh::obj
