#include "kinds/environment/cube.h"

#include "codecs/filter_taps.h"

namespace galley::environment {
namespace {

/// Towards a pole the pixels narrow, and would fall between samples. This blurs a row until each is wider
/// on the sphere than the gaps between samples.
void WidenPixels(FloatImage& panorama, std::size_t y) {
  const std::span<Light> row = panorama.Row(y);
  const auto width = static_cast<double>(row.size());
  const double down = (static_cast<double>(y) + 0.5) / panorama.Size().height;
  const double arch = 4 * down * (1 - down);
  const double sine = 4 * arch / (5 - arch);  // Bhaskara's, of pi times `down`.
  const double span = std::min(std::max(2 / sine - 2, 1.0), width);

  std::vector<std::array<double, 3>> sums(row.size() + 1);
  for (std::size_t x = 0; x < row.size(); ++x) {
    for (std::size_t c = 0; c < 3; ++c) sums[x + 1][c] = sums[x][c] + row[x][c];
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
      row[x][c] = static_cast<float>(std::max(sum_to(left + span, c) - sum_to(left, c), 0.0) / span);
  }
}

/// Marks the rows near each pixel that holds over a thousandth of all the light. Ordinary samples would count
/// such a pixel up to a tenth too much or too little, by where they happen to fall.
std::vector<bool> RowsNearSuns(const FloatImage& panorama) {
  constexpr std::size_t kReach = 2;
  const std::size_t height = panorama.Size().height;
  std::vector<float> brightest(height);
  double total = 0;
  for (std::size_t y = 0; y < height; ++y) {
    for (const Light& pixel : panorama.Row(y)) {
      const float sum = pixel[0] + pixel[1] + pixel[2];
      brightest[y] = std::max(brightest[y], sum);
      total += sum;
    }
  }
  std::vector<bool> is_near(height);
  for (std::size_t y = 0; y < height; ++y) {
    if (brightest[y] <= total / 1000) continue;
    for (std::size_t row = y - std::min(y, kReach); row < std::min(y + kReach + 1, height); ++row)
      is_near[row] = true;
  }
  return is_near;
}

/// Returns the upper of the two rows that the sample reads.
std::size_t AddSample(const FloatImage& panorama, const Direction& d, float weight, Light& sum) {
  const Extent size = panorama.Size();
  const float x = (0.5F + Turns(d[0], -d[2])) * static_cast<float>(size.width) - 0.5F;
  const float y =
      2 * Turns(std::sqrt(d[0] * d[0] + d[2] * d[2]), d[1]) * static_cast<float>(size.height) - 0.5F;
  const float left = std::floor(x);
  const float top = std::floor(y);
  for (const int i : {0, 1, 2, 3}) {
    const float share =
        (i % 2 == 0 ? 1 - x + left : x - left) * (i / 2 == 0 ? 1 - y + top : y - top) * weight;
    const Light& light =
        panorama.Row(WithinEdges(static_cast<int>(top) + i / 2, size.height,
                                 false))[WithinEdges(static_cast<int>(left) + i % 2, size.width, true)];
    for (std::size_t c = 0; c < 3; ++c) sum[c] += light[c] * share;
  }
  return WithinEdges(static_cast<int>(top), size.height, false);
}

/// Returns the mean of `count` by `count` samples over a texel, and whether any fell on a marked row.
std::pair<Rgb, bool> SampleTexel(const FloatImage& panorama, const std::vector<bool>& marked_rows,
                                 Texel texel, std::uint32_t side, std::uint32_t count) {
  Light sum{};
  float area = 0;
  bool is_marked = false;
  for (std::uint32_t i = 0; i < count * count; ++i) {
    const FacePoint point =
        CenterOf({texel.face, texel.x * count + i % count, texel.y * count + i / count}, side * count);
    is_marked = marked_rows[AddSample(panorama, DirectionOf(point), AreaOf(point), sum)] || is_marked;
    area += AreaOf(point);
  }
  return {{sum[0] / area, sum[1] / area, sum[2] / area}, is_marked};
}

}  // namespace

Cube ToCube(FloatImage panorama, std::uint32_t side, JobContext& context) {
  const std::vector<bool> near_suns = RowsNearSuns(panorama);
  context.ParallelFor(panorama.Size().height, [&](std::size_t y) { WidenPixels(panorama, y); });

  // Along each side of a texel: enough that samples lie closer than the panorama's pixels.
  const std::uint32_t count = std::max(2U, (panorama.Size().width + 2 * side - 1) / (2 * side));
  Cube cube;
  for (std::uint32_t face = 0; face < kFaceCount; ++face) {
    Face& image = cube.emplace_back(Extent{side, side});
    context.ParallelFor(side, [&](std::size_t row) {
      const auto y = static_cast<std::uint32_t>(row);
      for (std::uint32_t x = 0; x < side; ++x) {
        const auto [light, is_near_sun] = SampleTexel(panorama, near_suns, {face, x, y}, side, count);
        image.Row(y)[x] =
            is_near_sun ? SampleTexel(panorama, near_suns, {face, x, y}, side, 3 * count).first : light;
      }
    });
  }
  return cube;
}

}  // namespace galley::environment
