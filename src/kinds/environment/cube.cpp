#include "kinds/environment/cube.h"

#include "codecs/filter_taps.h"

namespace galley::environment {
namespace {

/// Towards a pole the pixels narrow, and would fall between samples. This blurs a row until each is wider
/// on the sphere than the gaps between samples.
void WidenPixels(HalfImage& panorama, std::size_t y) {
  const std::span<HalfPixel> row = panorama.Row(y);
  const auto width = static_cast<double>(row.size());
  const double down = (static_cast<double>(y) + 0.5) / panorama.Size().height;
  const double arch = 4 * down * (1 - down);
  const double sine = 4 * arch / (5 - arch);  // Bhaskara's, of pi times `down`.
  const double span = std::min(std::max(2 / sine - 2, 1.0), width);

  std::vector<std::array<double, 3>> sums(row.size() + 1);
  for (std::size_t x = 0; x < row.size(); ++x) {
    for (std::size_t c = 0; c < 3; ++c) sums[x + 1][c] = sums[x][c] + FromHalf(row[x][c]);
  }
  const auto sum_to = [&](double place, std::size_t c) {
    const double laps = place < 0 ? -1 : place >= width ? 1 : 0;
    place -= laps * width;
    const std::size_t x = std::min(static_cast<std::size_t>(place), row.size() - 1);
    return laps * sums.back()[c] + sums[x][c] +
           (place - static_cast<double>(x)) * (sums[x + 1][c] - sums[x][c]);
  };
  for (std::size_t x = 0; x < row.size(); ++x) {
    const double left = static_cast<double>(x) + 0.5 - span / 2;
    for (std::size_t c = 0; c < 3; ++c)
      row[x][c] = ToHalf(static_cast<float>((sum_to(left + span, c) - sum_to(left, c)) / span));
  }
}

void AddSample(const HalfImage& panorama, const Direction& d, float weight, Light& sum) {
  const Extent size = panorama.Size();
  const float x = (0.5F + Turns(d[0], -d[2])) * static_cast<float>(size.width) - 0.5F;
  const float y =
      2 * Turns(std::sqrt(d[0] * d[0] + d[2] * d[2]), d[1]) * static_cast<float>(size.height) - 0.5F;
  const float left = std::floor(x);
  const float top = std::floor(y);
  for (const int i : {0, 1, 2, 3}) {
    const float share =
        (i % 2 == 0 ? 1 - x + left : x - left) * (i / 2 == 0 ? 1 - y + top : y - top) * weight;
    const Light light = FromHalves(
        panorama.Row(WithinEdges(static_cast<int>(top) + i / 2, size.height,
                                 false))[WithinEdges(static_cast<int>(left) + i % 2, size.width, true)]);
    for (std::size_t c = 0; c < 3; ++c) sum[c] += light[c] * share;
  }
}

}  // namespace

Cube ToCube(HalfImage panorama, std::uint32_t side, JobContext& context) {
  context.ParallelFor(panorama.Size().height, [&](std::size_t y) { WidenPixels(panorama, y); });

  // Along each side of a texel: enough that samples lie closer than the panorama's pixels.
  const std::uint32_t count = std::max(2U, (panorama.Size().width + 2 * side - 1) / (2 * side));
  Cube cube;
  for (std::uint32_t face = 0; face < kFaceCount; ++face) {
    HalfImage& image = cube.emplace_back(Extent{side, side});
    context.ParallelFor(side, [&](std::size_t row) {
      const auto y = static_cast<std::uint32_t>(row);
      for (std::uint32_t x = 0; x < side; ++x) {
        Light sum{};
        float area = 0;
        for (std::uint32_t i = 0; i < count * count; ++i) {
          const FacePoint point =
              CenterOf({face, x * count + i % count, y * count + i / count}, side * count);
          AddSample(panorama, DirectionOf(point), AreaOf(point), sum);
          area += AreaOf(point);
        }
        image.Row(y)[x] = ToHalves({sum[0] / area, sum[1] / area, sum[2] / area, 1});
      }
    });
  }
  return cube;
}

}  // namespace galley::environment
