#include "kinds/mesh/import/specular_glossiness.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "base/serial.h"
#include "base/text.h"
#include "base/try.h"
#include "codecs/channels.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/plain_image.h"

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

using Texel = std::array<float, 4>;

float Brightness(const LinearColor& color) {
  return std::sqrt(0.299F * color[0] * color[0] + 0.587F * color[1] * color[1] +
                   0.114F * color[2] * color[2]);
}

LinearColor Tinted(const Texel& texel, const LinearColor& factor) {
  return {texel[0] * factor[0], texel[1] * factor[1], texel[2] * factor[2]};
}

bool LieAlike(const TextureBinding& a, const TextureBinding& b) {
  return a.uv_set == b.uv_set && a.transform.offset == b.transform.offset &&
         a.transform.scale == b.transform.scale && a.transform.rotation == b.transform.rotation;
}

/// One input of the conversion, in linear light. Without a picture it has the same value everywhere.
class InputMap {
 public:
  InputMap() = default;
  InputMap(std::shared_ptr<const Image> picture, Transfer transfer, TextureSampler sampler)
      : picture_(std::move(picture)), sampler_(sampler) {
    for (std::size_t i = 0; i < light_.size(); ++i)
      light_[i] = ToLight(static_cast<std::uint8_t>(i), transfer);
  }

  Extent Size() const { return picture_ ? picture_->Size() : Extent{1, 1}; }

  void ReduceToAverage() {
    std::array<double, 4> sum{};
    for (const Pixel pixel : picture_->Pixels()) {
      const Texel texel = Decoded(pixel);
      for (std::size_t c = 0; c < 4; ++c) sum[c] += texel[c];
    }
    for (std::size_t c = 0; c < 4; ++c)
      constant_[c] = static_cast<float>(sum[c] / static_cast<double>(Size().Area()));
    picture_.reset();
  }

  /// Returns what a GPU would sample at the centre of a pixel of an image that is at least as large.
  Texel At(std::uint32_t x, std::uint32_t y, Extent size) const {
    if (!picture_) return constant_;
    if (size == Size()) return Decoded(picture_->Row(y)[x]);
    Texel blend{};
    for (const Tap row : Taps(y, size.height, Size().height, sampler_.wrap_v)) {
      for (const Tap column : Taps(x, size.width, Size().width, sampler_.wrap_u)) {
        const Texel texel = Decoded(picture_->Row(row.index)[column.index]);
        for (std::size_t c = 0; c < 4; ++c) blend[c] += texel[c] * row.weight * column.weight;
      }
    }
    return blend;
  }

 private:
  struct Tap {
    std::uint32_t index = 0;
    float weight = 0;
  };

  std::array<Tap, 2> Taps(std::uint32_t at, std::uint32_t length, std::uint32_t own_length,
                          TextureWrap wrap) const {
    const double place = (at + 0.5) * own_length / length;
    if (sampler_.mag_filter == TextureFilter::kNearest) return {{{static_cast<std::uint32_t>(place), 1}, {}}};
    const auto after = static_cast<std::uint32_t>(std::floor(place + 0.5));
    const auto weight = static_cast<float>(place + 0.5 - after);
    const bool repeats = wrap == TextureWrap::kRepeat;
    const std::uint32_t before_first = repeats ? own_length - 1 : 0;
    const std::uint32_t after_last = repeats ? 0 : own_length - 1;
    return {{{after > 0 ? after - 1 : before_first, 1 - weight},
             {after < own_length ? after : after_last, weight}}};
  }

  Texel Decoded(Pixel pixel) const {
    return {light_[ChannelOf(pixel, 0)], light_[ChannelOf(pixel, 1)], light_[ChannelOf(pixel, 2)],
            static_cast<float>(ChannelOf(pixel, 3)) / 255};
  }

  std::shared_ptr<const Image> picture_;
  TextureSampler sampler_;
  std::array<float, 256> light_{};
  Texel constant_{1, 1, 1, 1};
};

Extent Covering(Extent a, Extent b) {
  return {std::max(a.width, b.width), std::max(a.height, b.height)};
}

template <typename PixelAt>
Result<Bytes> PaintMap(Extent size, JobContext& context, const PixelAt& pixel_at) {
  GALLEY_TRY(CheckImageLimits(size, context));
  Image image(size);
  context.ParallelFor(size.height, [&](std::size_t y) {
    const std::span<Pixel> row = image.Row(y);
    for (std::uint32_t x = 0; x < size.width; ++x) row[x] = pixel_at(x, static_cast<std::uint32_t>(y), size);
  });
  if (context.IsCancelled()) return Cancelled();
  return ToImageFile(image);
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

  std::optional<BoundMap> diffuse;  ///< This is set only if the base colour must be made anew.
  std::optional<BoundMap> specular;
  std::optional<BoundMap> finish;  ///< A map of glossiness or of roughness, as its role says.

  bool HasColorMaps() const { return diffuse || specular; }

  /// Returns the binding whose UV set, transform and sampler the new maps take. There must be a map.
  TextureBinding Lead() const {
    return (diffuse ? diffuse : specular ? specular : finish).value_or(BoundMap()).binding;
  }

  float Roughness(const Texel& texel) const {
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
  std::map<std::size_t, std::shared_ptr<const Image>> decoded;
  const auto open = [&](const std::optional<BoundMap>& bound, Transfer transfer) -> Result<InputMap> {
    if (!bound) return InputMap();
    if (!decoded.contains(bound->image)) {
      GALLEY_ASSIGN(Image picture, pictures_.Decode(bound->image));
      decoded[bound->image] = std::make_shared<const Image>(std::move(picture));
    }
    InputMap map(decoded[bound->image], transfer, bound->binding.sampler);
    if (!LieAlike(bound->binding, inputs.Lead())) {
      const std::string_view file = pictures_.NameOf(bound->image);
      omissions_.Add(kMappedApart, file.empty() ? std::string_view(name) : file);
      map.ReduceToAverage();
    }
    return map;
  };
  GALLEY_ASSIGN(const InputMap diffuse, open(inputs.diffuse, Transfer::kSrgb));
  GALLEY_ASSIGN(const InputMap specular, open(inputs.specular, Transfer::kSrgb));
  GALLEY_ASSIGN(const InputMap finish, open(inputs.finish, Transfer::kLinear));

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
