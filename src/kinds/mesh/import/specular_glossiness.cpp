#include "kinds/mesh/import/specular_glossiness.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "base/serial.h"
#include "base/text.h"
#include "base/try.h"
#include "codecs/channels.h"
#include "kinds/texture/composition.h"

namespace galley::mesh {
namespace {

/// The share of light that a non-metal reflects when it is seen head on, as glTF fixes it.
constexpr float kNonMetalSpecular = 0.04F;

constexpr Omission kMappedApart{
    Omission::Weight::kWarning,
    "these specular or glossiness maps count only by their average, because they do not lie on the surface "
    "as "
    "their material's other maps do",
    "give the diffuse, specular and glossiness maps the same UV set and transform"};

float Brightness(const LinearColor& color) {
  return std::sqrt(0.299F * color[0] * color[0] + 0.587F * color[1] * color[1] +
                   0.114F * color[2] * color[2]);
}

LinearColor Tinted(const Light& texel, const LinearColor& factor) {
  return {texel[0] * factor[0], texel[1] * factor[1], texel[2] * factor[2]};
}

/// One input of the conversion. Without a picture it is white.
struct InputMap {
  InputPicture picture;
  Magnification magnification;

  Extent Size() const { return picture.Size(); }
  Light At(std::uint32_t x, std::uint32_t y, Extent size) const {
    return picture.At(x, y, size, magnification);
  }
};

template <typename PixelAt>
Result<Bytes> PaintMap(Extent size, JobContext& context, const PixelAt& pixel_at) {
  GALLEY_TRY(CheckImageLimits(size, context));
  PlainImageWriter writer({.size = size});
  const auto paint = [&](std::uint32_t y, std::span<Light> row) {
    for (std::uint32_t x = 0; x < size.width; ++x) row[x] = ToFloats(pixel_at(x, y, size));
  };
  GALLEY_TRY(PaintRows(size, paint, writer, context));
  return writer.Take();
}

}  // namespace

struct BoundMap {
  TextureBinding binding;
  std::size_t image = 0;
};

void Fields(auto& visit, Is<BoundMap> auto& map) {
  visit(map.binding, map.image);
}

// A metallic-roughness material reflects base * (1 - m) * (1 - 0.04) diffusely, and 0.04 * (1 - m) + base * m
// as a mirror does. Taking the base colour out of the two, by brightness, leaves a quadratic in the metalness
// m. Each of the two then gives a base colour, and the diffuse one counts for less as the material nears
// metal.
MetalAndColor SolveMetalness(const LinearColor& diffuse, const LinearColor& specular) {
  const float diffuse_share = (1 - std::ranges::max(specular)) / (1 - kNonMetalSpecular);
  const float shine = Brightness(specular);
  MetalAndColor solved;
  // The margin keeps a specular colour of 0.04, once rounded, from giving a trace of metal.
  if (shine > kNonMetalSpecular * 1.001F) {
    const float b = Brightness(diffuse) * diffuse_share + shine - 2 * kNonMetalSpecular;
    const float c = kNonMetalSpecular - shine;
    const float root = (std::sqrt(b * b - 4 * kNonMetalSpecular * c) - b) / (2 * kNonMetalSpecular);
    solved.metallic = root > 0.9999F ? 1 : std::max(root, 0.0F);
  }
  const float metal = solved.metallic;
  for (std::size_t c = 0; c < 3; ++c) {
    const float from_diffuse = diffuse[c] * diffuse_share / std::max(1 - metal, 1e-6F);
    const float from_specular = (specular[c] - kNonMetalSpecular * (1 - metal)) / std::max(metal, 1e-6F);
    const float weight = metal * metal;
    solved.base_color[c] = std::clamp(from_diffuse * (1 - weight) + from_specular * weight, 0.0F, 1.0F);
  }
  return solved;
}

struct SpecularGlossinessConverter::Inputs {
  LinearColor diffuse_factor{};
  SpecularGlossiness factors;
  float roughness_factor = 1;  ///< This multiplies a roughness map, which a tool may offer in place of gloss.
  bool applies_profiles = true;

  std::optional<BoundMap> diffuse;  ///< This is set only if the base colour must be made anew.
  std::optional<BoundMap> specular;
  std::optional<BoundMap> finish;  ///< A map of glossiness or of roughness, as its role says.

  bool HasColorMaps() const { return diffuse || specular; }

  /// Returns the binding whose UV set, transform and sampler the new maps take. There must be a map.
  TextureBinding Lead() const {
    return (diffuse ? diffuse : specular ? specular : finish).value_or(BoundMap()).binding;
  }

  float Roughness(const Light& texel) const {
    const std::string_view role = finish ? std::string_view(finish->binding.role) : "";
    if (role == texture_role::kRoughness) return roughness_factor * texel[0];
    return 1 - factors.glossiness * texel[role == source_role::kSpecularGlossiness ? 3 : 0];
  }
};

/// Takes the maps that the conversion replaces out of the material. If a colour map cannot be read, the
/// material becomes a non-metal, because the usual specular factor of 1 would make it a mirror.
SpecularGlossinessConverter::Inputs SpecularGlossinessConverter::TakeInputs(SourceMaterial& material,
                                                                            const std::string& name) {
  const auto take = [&](const char* role) -> std::optional<BoundMap> {
    const std::optional<std::size_t> slot = material.SlotOf(role);
    if (!slot) return std::nullopt;
    BoundMap map{material.canonical.textures[*slot], material.images[*slot]};
    material.Unbind(*slot);
    return map;
  };
  const auto is_readable = [&](std::size_t image) {
    const Result<PictureTraits>& traits = pictures_.Traits(image);
    if (traits) return true;
    context_.Warn(fmt::format(R"(the material "{}" is converted from specular-glossiness without a map: {})",
                              ValidUtf8(name), traits.GetError().message),
                  traits.GetError().help);
    return false;
  };

  const MaterialFactors& own = material.canonical.factors;
  Inputs inputs{.diffuse_factor = {own.base_color[0], own.base_color[1], own.base_color[2]},
                .factors = material.specular_glossiness.value_or(SpecularGlossiness()),
                .roughness_factor = own.roughness};
  inputs.applies_profiles = !material.canonical.ignores_profiles;
  for (float& channel : inputs.factors.specular) channel = std::clamp(channel, 0.0F, 1.0F);
  inputs.factors.glossiness = std::clamp(inputs.factors.glossiness, 0.0F, 1.0F);
  inputs.specular = inputs.finish = take(source_role::kSpecularGlossiness);
  if (auto map = take(source_role::kSpecular)) inputs.specular = std::move(map);
  for (const char* role : {source_role::kGlossiness, texture_role::kRoughness}) {
    if (auto map = take(role)) inputs.finish = std::move(map);
  }
  if (inputs.finish && !is_readable(inputs.finish->image)) {
    if (inputs.specular && inputs.specular->image == inputs.finish->image) {
      inputs.specular.reset();
      inputs.factors.specular.fill(kNonMetalSpecular);
    }
    inputs.finish.reset();
    inputs.factors.glossiness /= 2;
  }

  if (!inputs.specular && SolveMetalness({}, inputs.factors.specular).metallic == 0) return inputs;
  const std::optional<std::size_t> diffuse = material.SlotOf(texture_role::kBaseColor);
  if ((!inputs.specular || is_readable(inputs.specular->image)) &&
      (!diffuse || is_readable(material.images[*diffuse]))) {
    inputs.diffuse = take(texture_role::kBaseColor);
  } else {
    inputs.specular.reset();
    inputs.factors.specular.fill(kNonMetalSpecular);
  }
  return inputs;
}

/// Makes the metallic-roughness map, and after it the base colour map if there are colour maps. Returns the
/// image index of the first.
Result<std::size_t> SpecularGlossinessConverter::MakeMaps(const Inputs& inputs, const std::string& name) {
  const auto open = [&](const std::optional<BoundMap>& bound, bool is_color) -> Result<InputMap> {
    if (!bound) return InputMap{InputPicture()};
    GALLEY_ASSIGN(const ByteSpan bytes, pictures_.File(bound->image));
    GALLEY_ASSIGN(const PictureFile file, PictureFile::Open(bytes, {}, context_));
    GALLEY_ASSIGN(const InputPicture picture,
                  InputPicture::Decode(
                      file, {.is_color = is_color, .applies_profile = inputs.applies_profiles}, context_));
    if (LieAlike(bound->binding, inputs.Lead()))
      return InputMap{picture, MagnificationOf(bound->binding.sampler)};
    const std::string_view file_name = pictures_.NameOf(bound->image);
    omissions_.Add(kMappedApart, file_name.empty() ? std::string_view(name) : file_name);
    return InputMap{InputPicture(picture.Average())};
  };
  GALLEY_ASSIGN(const InputMap diffuse, open(inputs.diffuse, true));
  GALLEY_ASSIGN(const InputMap specular, open(inputs.specular, true));
  // Glossiness in the specular map's alpha is the same however that map is decoded.
  const bool is_in_specular =
      inputs.finish && inputs.specular && inputs.finish->binding.role == inputs.specular->binding.role;
  GALLEY_ASSIGN(const InputMap finish,
                is_in_specular ? Result<InputMap>(specular) : open(inputs.finish, false));

  const auto solve = [&](std::uint32_t x, std::uint32_t y, Extent size) {
    return SolveMetalness(Tinted(diffuse.At(x, y, size), inputs.diffuse_factor),
                          Tinted(specular.At(x, y, size), inputs.factors.specular));
  };
  const auto metal_and_roughness = [&](std::uint32_t x, std::uint32_t y, Extent size) {
    return MakePixel(255, ToStored(inputs.Roughness(finish.At(x, y, size)), Transfer::kLinear),
                     inputs.HasColorMaps() ? ToStored(solve(x, y, size).metallic, Transfer::kLinear) : 255U);
  };
  const auto base_color = [&](std::uint32_t x, std::uint32_t y, Extent size) {
    const LinearColor color = solve(x, y, size).base_color;
    return MakePixel(ToStored(color[0], Transfer::kSrgb), ToStored(color[1], Transfer::kSrgb),
                     ToStored(color[2], Transfer::kSrgb),
                     ToStored(diffuse.At(x, y, size)[3], Transfer::kLinear));
  };

  const std::size_t first = first_image_ + maps_.size();
  const Extent color_size = Covering(diffuse.Size(), specular.Size());
  GALLEY_ASSIGN(Bytes file, PaintMap(Covering(color_size, finish.Size()), context_, metal_and_roughness));
  maps_.push_back({name + ".converted_metallic_roughness", std::move(file)});
  if (!inputs.HasColorMaps()) return first;
  GALLEY_ASSIGN(file, PaintMap(color_size, context_, base_color));
  maps_.push_back({name + ".converted_base_color", std::move(file)});
  return first;
}

Status SpecularGlossinessConverter::Convert(SourceMaterial& material, const std::string& name) {
  assert(material.specular_glossiness);
  const Inputs inputs = TakeInputs(material, name);
  material.specular_glossiness.reset();

  // Where the colour maps are converted, they hold the factors too.
  const MetalAndColor solved = inputs.HasColorMaps()
                                   ? MetalAndColor{1, {1, 1, 1}}
                                   : SolveMetalness(inputs.diffuse_factor, inputs.factors.specular);
  MaterialFactors& factors = material.canonical.factors;
  std::ranges::copy(solved.base_color, factors.base_color.begin());
  factors.metallic = solved.metallic;
  factors.roughness = 1 - inputs.factors.glossiness;
  if (!inputs.HasColorMaps() && !inputs.finish) return {};

  const Bytes key = Pack(inputs.diffuse_factor, inputs.factors.specular, inputs.factors.glossiness,
                         inputs.roughness_factor, inputs.diffuse, inputs.specular, inputs.finish);
  if (!made_.contains(key)) {
    GALLEY_ASSIGN(const std::size_t first, MakeMaps(inputs, name));
    made_[key] = first;
  }
  factors.roughness = 1;
  TextureBinding binding = inputs.Lead();
  if (inputs.HasColorMaps()) {
    binding.role = texture_role::kBaseColor;
    material.Bind(binding, made_[key] + 1);
  }
  binding.role = texture_role::kMetallicRoughness;
  material.Bind(binding, made_[key]);
  return {};
}

}  // namespace galley::mesh
