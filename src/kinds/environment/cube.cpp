#include "kinds/environment/cube.h"

#include "codecs/filter_taps.h"

namespace galley::environment {
namespace {

Light Blend(float x, float y, const auto& texel) {
  const float left = std::floor(x - 0.5F);
  const float top = std::floor(y - 0.5F);
  const std::array across = {1.5F - x + left, x - 0.5F - left};
  const std::array down = {1.5F - y + top, y - 0.5F - top};
  Light sum{};
  for (const int i : {0, 1, 2, 3}) {
    Add(texel(static_cast<int>(left) + i % 2, static_cast<int>(top) + i / 2),
        across[static_cast<std::size_t>(i % 2)] * down[static_cast<std::size_t>(i / 2)], sum);
  }
  return sum;
}

Light SamplePanorama(const HalfImage& panorama, const Direction& d) {
  const Extent size = panorama.Size();
  const float u = 0.5F + Turns(d[0], -d[2]);
  const float v = 2 * Turns(std::sqrt(d[0] * d[0] + d[2] * d[2]), d[1]);
  return Blend(u * static_cast<float>(size.width), v * static_cast<float>(size.height), [&](int x, int y) {
    return FromHalves(panorama.Row(WithinEdges(y, size.height, false))[WithinEdges(x, size.width, true)]);
  });
}

}  // namespace

Cube::Cube(const HalfImage& panorama, std::uint32_t side, JobContext& context) : side_(side) {
  // Enough samples that every pixel of the panorama counts, a sun of one pixel included.
  const int count = static_cast<int>(std::max(2U, (panorama.Size().width + 2 * side - 1) / (2 * side)));
  const float step = 1 / static_cast<float>(count);
  AddLevel(context, [&](std::size_t face, int x, int y) {
    Light sum{};
    for (int i = 0; i < count * count; ++i) {
      const auto coordinate = [&](int texel, int sample) {
        return FaceCoordinate(static_cast<float>(texel) + (static_cast<float>(sample) + 0.5F) * step, side);
      };
      Add(SamplePanorama(panorama, DirectionOf({face, coordinate(x, i % count), coordinate(y, i / count)})),
          step * step, sum);
    }
    return sum;
  });
  for (std::size_t level = 0; Side(level) > 1; ++level) {
    AddLevel(context, [&](std::size_t face, int x, int y) {
      Light sum{};
      for (const int i : {0, 1, 2, 3}) Add(At(level, face, 2 * x + i % 2, 2 * y + i / 2), 0.25F, sum);
      return sum;
    });
  }
}

void Cube::AddLevel(JobContext& context, const std::function<Light(std::size_t, int, int)>& texel) {
  const std::size_t level = levels_.size();
  const std::uint32_t side = Side(level);
  const auto last = static_cast<int>(side) - 1;
  std::vector<Light>& texels = levels_.emplace_back(std::size_t{6} * (side + 2) * (side + 2));
  context.ParallelFor(std::size_t{6} * side, [&](std::size_t row) {
    const auto y = static_cast<int>(row % side);
    for (int x = 0; x <= last; ++x) texels[IndexOf(level, row / side, x, y)] = texel(row / side, x, y);
  });

  const auto nearest = [&](float coordinate) {
    return std::clamp(static_cast<int>((coordinate + 1) / 2 * static_cast<float>(side)), 0, last);
  };
  for (std::size_t face = 0; face < 6; ++face) {
    for (int along = -1; along <= last + 1; ++along) {
      for (const auto& [x, y] : {std::pair(along, -1), {along, last + 1}, {-1, along}, {last + 1, along}}) {
        const FacePoint beyond = PointOf(DirectionOf(CenterOf(face, x, y, side)));
        texels[IndexOf(level, face, x, y)] = At(level, beyond.face, nearest(beyond.s), nearest(beyond.t));
      }
    }
  }
}

Light Cube::SampleLevel(FacePoint point, std::size_t level) const {
  const float half = static_cast<float>(Side(level)) / 2;
  return Blend((point.s + 1) * half, (point.t + 1) * half,
               [&](int x, int y) -> const Light& { return At(level, point.face, x, y); });
}

Light Cube::Sample(const Direction& direction, float level) const {
  const FacePoint point = PointOf(direction);
  const auto finer = static_cast<std::size_t>(level);
  const float share = level - static_cast<float>(finer);
  Light sum{};
  Add(SampleLevel(point, finer), 1 - share, sum);
  if (share > 0) Add(SampleLevel(point, finer + 1), share, sum);
  return sum;
}

}  // namespace galley::environment
