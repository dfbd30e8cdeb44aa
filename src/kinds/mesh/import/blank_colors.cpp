#include "kinds/mesh/import/blank_colors.h"

#include <algorithm>

namespace galley::mesh {
namespace {

constexpr Omission kBlankColors{
    Omission::Weight::kNote,
    "vertex colours that are all black or all clear would hide the texture, so they are kept and not applied",
    "remove the vertex colours, or paint them white, unless a shader reads them as a mask"};

/// An opaque material makes no use of alpha.
bool HasBlankColors(const Surface& surface, const CanonicalMaterial& material) {
  const auto is_black = [](const Float4& color) { return color[0] == 0 && color[1] == 0 && color[2] == 0; };
  const auto is_clear = [](const Float4& color) { return color[3] == 0; };
  return std::ranges::all_of(surface.colors, is_black) ||
         (material.alpha_mode != AlphaMode::kOpaque && std::ranges::all_of(surface.colors, is_clear));
}

}  // namespace

void IgnoreBlankColors(SourceModel& model, std::span<const SourceMaterial> materials, ColorMeaning meaning,
                       Omissions& omissions) {
  std::vector<bool> is_painted(model.nodes.size());
  for (const SourceSurface& source : model.surfaces) {
    if (source.surface.colors.empty() || HasBlankColors(source.surface, materials[source.material].canonical))
      continue;
    if (meaning == ColorMeaning::kTint) return;
    is_painted[IndexOf(source.node)] = true;
  }
  for (SourceSurface& source : model.surfaces) {
    if (source.surface.colors.empty() || is_painted[IndexOf(source.node)] ||
        !materials[source.material].SlotOf(texture_role::kBaseColor))
      continue;
    source.surface.ignores_colors = true;
    omissions.Add(kBlankColors, LabelOf(model.nodes[IndexOf(source.node)]));
  }
}

}  // namespace galley::mesh
