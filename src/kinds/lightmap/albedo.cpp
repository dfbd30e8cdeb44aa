#include "kinds/lightmap/albedo.h"

#include <numbers>

#include "codecs/srgb.h"
#include "geometry/euler.h"
#include "kinds/material/canonical.h"
#include "kinds/texture/color_profile.h"
#include "kinds/texture/side_decoding.h"

namespace galley::bake {
namespace {

/// Fine enough to tell the swatches of a palette texture apart.
constexpr std::size_t kSwatchSide = 32;

/// Nothing real reflects all light, and bounces would not fade.
constexpr double kMostAlbedo = 0.95;

constexpr Vector kUnknownColor{0.5, 0.5, 0.5};

/// A texture, made small and linear.
struct Swatches {
  std::vector<Vector> cells = std::vector(kSwatchSide * kSwatchSide, kUnknownColor);
  Vector mean = kUnknownColor;
  bool ignores_profile = false;  ///< As in the texture's own cook, one material that asks for this is enough.

  /// Where the file cannot be read, its own cook says why.
  void Read(ByteSpan file, JobContext& context) {
    SideDecoding quiet(context);
    const Result<Image> image = ignores_profile ? DecodeImage(file, quiet) : DecodeColorImage(file, quiet);
    if (!image) return;
    std::array<double, 256> linear{};
    for (std::size_t i = 0; i < linear.size(); ++i) linear[i] = SrgbToLinear(static_cast<float>(i) / 255);
    const auto run = [](std::size_t cell, std::size_t size) {
      return std::pair(cell * size / kSwatchSide,
                       std::max((cell + 1) * size / kSwatchSide, cell * size / kSwatchSide + 1));
    };
    mean = {};
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const auto [left, right] = run(cell % kSwatchSide, image->Size().width);
      const auto [top, bottom] = run(cell / kSwatchSide, image->Size().height);
      Vector sum;
      for (std::size_t y = top; y < bottom; ++y) {
        for (const Pixel pixel : image->Row(y).subspan(left, right - left))
          sum = sum +
                Vector{linear[ChannelOf(pixel, 0)], linear[ChannelOf(pixel, 1)], linear[ChannelOf(pixel, 2)]};
      }
      cells[cell] = sum * (1.0 / static_cast<double>((right - left) * (bottom - top)));
      mean = mean + cells[cell] * (1.0 / static_cast<double>(cells.size()));
    }
  }

  /// A triangle that covers much of the texture gets all of it.
  Vector Under(const std::array<Vector, 3>& uvs) const {
    const Vector middle = (uvs[0] + uvs[1] + uvs[2]) * (1.0 / 3);
    if (!(std::abs(Cross(uvs[1] - uvs[0], uvs[2] - uvs[0]).z) < 0.1 && FitsFloat(middle))) return mean;
    const auto cell = [](double at) {
      return std::min(static_cast<std::size_t>((at - std::floor(at)) * kSwatchSide), kSwatchSide - 1);
    };
    return cells[cell(middle.y) * kSwatchSide + cell(middle.x)];
  }
};

struct Paint {
  CanonicalMaterial material;
  const TextureBinding* binding = nullptr;  ///< The binding of the material's base colour texture.
  std::optional<std::size_t> image;
};

std::optional<std::size_t> InputAt(const CookInput& input, std::size_t slot) {
  return slot < input.slots.size() ? input.slots[slot] : std::nullopt;
}

void AddTriangles(const mesh::Surface& surface, const Paint& paint, const Swatches& swatches,
                  std::vector<TracedSurface>& out) {
  const UvTransform moved = paint.binding != nullptr ? paint.binding->transform : UvTransform();
  const Affine to_texture = ToAffine({{moved.offset[0], moved.offset[1], 0},
                                      Narrow(FromEuler({0, 0, -moved.rotation * 180 / std::numbers::pi})),
                                      {moved.scale[0], moved.scale[1], 1}});
  const std::vector<Float2>& uvs =
      surface.uvs[paint.binding != nullptr && paint.binding->uv_set == 1 ? 1 : 0];
  for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
    const std::span corners(&surface.indices[i], 3);
    const auto uv = [&](std::size_t corner) {
      return to_texture.Point({uvs[corners[corner]][0], uvs[corners[corner]][1]});
    };
    Vector color = Widen(paint.material.factors.base_color);
    if (paint.binding != nullptr)
      color = Times(color, uvs.empty() ? swatches.mean : swatches.Under({uv(0), uv(1), uv(2)}));
    if (!surface.colors.empty() && !surface.ignores_colors)
      color = Times(color, (Widen(surface.colors[corners[0]]) + Widen(surface.colors[corners[1]]) +
                            Widen(surface.colors[corners[2]])) *
                               (1.0 / 3));
    const auto byte = [](double share) {
      return static_cast<std::uint8_t>(std::lround(std::clamp(share, 0.0, kMostAlbedo) * 255));
    };
    out.push_back({{byte(color.x), byte(color.y), byte(color.z)},
                   static_cast<std::uint8_t>(paint.material.double_sided ? 1 : 0)});
  }
}

}  // namespace

std::vector<std::vector<TracedSurface>> FindAlbedos(const Scene& scene, CookContext& context) {
  const std::span<const CookInput> inputs = context.Inputs();
  std::vector<Paint> paints(inputs.size());
  std::map<std::size_t, Swatches> images;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (inputs[index].kind.Name() != kMaterialKind) continue;
    Paint& paint = paints[index];
    paint.material = Unpack<CanonicalMaterial>(inputs[index].product).value_or(CanonicalMaterial());
    const auto base =
        std::ranges::find(paint.material.textures, texture_role::kBaseColor, &TextureBinding::role);
    if (base == paint.material.textures.end()) continue;
    paint.binding = &*base;
    paint.image = InputAt(inputs[index], static_cast<std::size_t>(base - paint.material.textures.begin()));
    if (paint.image) images[*paint.image].ignores_profile |= paint.material.ignores_profiles;
  }
  context.ParallelFor(inputs.size(), [&](std::size_t index) {
    if (const auto image = images.find(index); image != images.end())
      image->second.Read(inputs[index].product, context);
  });

  const Swatches unknown;
  std::vector<std::vector<TracedSurface>> albedos(scene.meshes.size());
  context.ParallelFor(albedos.size(), [&](std::size_t index) {
    for (const mesh::Surface& surface : scene.meshes[index].canonical.surfaces) {
      // The first input is no material, so its paint is the default.
      const Paint& paint = paints[InputAt(*scene.meshes[index].input, surface.material_slot).value_or(0)];
      AddTriangles(surface, paint, paint.image ? images.at(*paint.image) : unknown, albedos[index]);
    }
  });
  return albedos;
}

}  // namespace galley::bake
