#include "kinds/environment/light_tree.h"

namespace galley::environment {
namespace {

/// Finer than the narrowest lobe of the largest cube map.
constexpr std::uint32_t kMostLeavesAcross = 256;

/// Beyond this distance the cosine, and no longer the lobe, is what changes across a patch.
constexpr float kFarthest = 0.5F;

/// Joins the `count` by `count` parts of `whole`.
Patch Join(Texel whole, std::uint32_t count, const auto& part_at) {
  Patch sum;
  for (std::uint32_t i = 0; i < count * count; ++i) {
    const Patch part = part_at(Texel{whole.face, whole.x * count + i % count, whole.y * count + i / count});
    const float energy = part.energy[0] + part.energy[1] + part.energy[2];
    sum.area += part.area;
    for (std::size_t n = 0; n < 3; ++n) {
      sum.energy[n] += part.energy[n];
      sum.energy_center[n] += part.energy_center[n] * energy;
      sum.center[n] += part.center[n] * part.area;
    }
  }
  sum.center = Unit(sum.center);
  sum.energy_center =
      Dot(sum.energy_center, sum.energy_center) > 1e-30F ? Unit(sum.energy_center) : sum.center;
  return sum;
}

std::vector<Patch> JoinLevel(std::uint32_t side, std::uint32_t count, JobContext& context,
                             const auto& part_at) {
  std::vector<Patch> patches(std::size_t{kFaceCount} * side * side);
  context.ParallelFor(std::size_t{kFaceCount} * side, [&](std::size_t row) {
    Texel texel = {static_cast<std::uint32_t>(row / side), 0, static_cast<std::uint32_t>(row % side)};
    for (; texel.x < side; ++texel.x) patches[IndexOf(texel, side)] = Join(texel, count, part_at);
  });
  return patches;
}

}  // namespace

LightTree::LightTree(const Cube& cube, JobContext& context) {
  const std::uint32_t full = cube.front().Size().width;
  std::uint32_t side = std::min(full, kMostLeavesAcross);
  levels_.push_back(JoinLevel(side, full / side, context, [&](Texel texel) {
    const FacePoint point = CenterOf(texel, full);
    const float area = AreaOf(point) * 4 / static_cast<float>(full * full);
    const Rgb& light = cube[texel.face].Row(texel.y)[texel.x];
    const Direction center = Unit(DirectionOf(point));
    return Patch{{light[0] * area, light[1] * area, light[2] * area}, center, area, center};
  }));
  for (; side > 1; side /= 2) {
    levels_.push_back(
        JoinLevel(side / 2, 2, context, [&](Texel texel) { return levels_.back()[IndexOf(texel, side)]; }));
  }
  std::ranges::reverse(levels_);
}

std::vector<Patch> LightTree::PatchesFor(const View& view) const {
  std::vector<Patch> patches;
  for (std::uint32_t face = 0; face < kFaceCount; ++face) Collect(view, 0, {face, 0, 0}, patches);
  return patches;
}

void LightTree::Collect(const View& view, std::size_t level, Texel texel, std::vector<Patch>& patches) const {
  const Patch& patch = levels_[level][IndexOf(texel, 1U << level)];
  const float width = std::sqrt(patch.area);
  if (Dot(view.axis, patch.center) < -(view.radius + width)) return;
  const float distance = std::max(Distance(view.axis, patch.center) - view.radius, 0.0F);
  if (level + 1 == levels_.size() || width <= view.ratio * std::min(distance + view.blur, kFarthest))
    return patches.push_back(patch);
  for (const std::uint32_t i : {0U, 1U, 2U, 3U})
    Collect(view, level + 1, {texel.face, 2 * texel.x + i % 2, 2 * texel.y + i / 2}, patches);
}

}  // namespace galley::environment
