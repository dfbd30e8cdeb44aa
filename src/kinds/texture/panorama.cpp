#include "kinds/texture/panorama.h"

#include <cmath>
#include <numeric>

#include "base/try.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/radiance_reader.h"
#include "kinds/texture/side_decoding.h"

namespace galley {
namespace {

class PanoramaEvidence {
 public:
  explicit PanoramaEvidence(Extent size) : size_(size) {}

  /// Rows may come in any order.
  void AddRow(std::uint32_t y, std::span<const Light> row) {
    for (const Light& pixel : row) Count(pixel);
    // Only a gray picture is judged by its shape.
    if (IsColorful()) return;
    const auto at = [&](std::size_t x) {
      const float value = row[x % row.size()][1];
      return std::isfinite(value) ? double{value} : 0;
    };
    std::vector<double> gaps(row.size());
    double sum = 0;
    for (std::size_t x = 0; x < row.size(); ++x) {
      gaps[x] = std::abs(at(x) - at(x + row.size() / 2));
      sum += at(x);
      if (x > 0) step_sum_ += std::abs(at(x) - at(x - 1));
    }
    opposite_sum_ += std::accumulate(gaps.begin(), gaps.end(), 0.0);
    row_means_.push_back(sum / size_.width);
    seam_steps_.push_back(std::abs(at(0) - at(row.size() - 1)));
    if (y == 0 || y + 1 == size_.height) pole_gap_ = std::max(pole_gap_, UpperQuartile(std::move(gaps)));
  }

  bool SaysData() const {
    if (negative_ * 100 > size_.Area()) return true;
    return IsColorful() ? unit_ * 100 >= lit_ * 95 : !JoinsUp();
  }

 private:
  bool IsColorful() const { return colorful_ * 100 > size_.Area(); }

  void Count(const Light& pixel) {
    const auto [least, most] = std::minmax({pixel[0], pixel[1], pixel[2]});
    // Lossy compression, and colours outside sRGB, leave light with values that are a little below zero.
    if (least < -std::max(0.01F, most / 4)) ++negative_;
    if (most - least > 0.02F * std::abs(most)) ++colorful_;
    if (most <= 0) return;
    ++lit_;
    const auto square = [&](std::size_t c) { return (2 * pixel[c] - 1) * (2 * pixel[c] - 1); };
    if (std::abs(square(0) + square(1) + square(2) - 1) < 0.04F) ++unit_;
  }

  /// A panorama's left and right edges are neighbours, and all of its top row is at one point, as is its
  /// bottom row. Quartiles keep a lamp that lies on an edge from counting.
  bool JoinsUp() const {
    const auto area = static_cast<double>(size_.Area());
    const auto [darkest, brightest] = std::ranges::minmax(row_means_);
    const double slack = (brightest - darkest) / 50;
    return UpperQuartile(seam_steps_) <= 4 * step_sum_ / area + slack &&
           pole_gap_ <= opposite_sum_ / area / 2 + slack;
  }

  static double UpperQuartile(std::vector<double> values) {
    const auto quartile = values.begin() + std::ssize(values) * 3 / 4;
    std::nth_element(values.begin(), quartile, values.end());
    return *quartile;
  }

  Extent size_;
  std::size_t negative_ = 0;
  std::size_t colorful_ = 0;
  std::size_t lit_ = 0;
  std::size_t unit_ = 0;

  double step_sum_ = 0;      ///< The sum of the differences between neighbours in a row.
  double opposite_sum_ = 0;  ///< The sum of the differences between pixels that are half a row apart.
  double pole_gap_ = 0;      ///< What that difference is in most of the top row, or else of the bottom row.
  std::vector<double> row_means_;
  std::vector<double> seam_steps_;
};

/// The two formats that large panoramas come in are read without holding their pixels.
Status GatherPanoramaEvidence(ByteSpan file, Extent size, JobContext& context, PanoramaEvidence& evidence) {
  if (LooksLikeRadiance(file))
    return ForEachRadianceRow(file,
                              [&](std::uint32_t y, std::span<const Light> row) { evidence.AddRow(y, row); });
  if (LooksLikePlain(file)) {
    std::vector<Light> row(size.width);
    for (std::uint32_t y = 0; y < size.height; ++y) {
      ReadPlainRow(file, y, row);
      evidence.AddRow(y, row);
    }
    return {};
  }
  SideDecoding quiet(context);
  GALLEY_ASSIGN(const FloatImage picture, DecodeFloatImage(file, quiet));
  for (std::uint32_t y = 0; y < size.height; ++y) evidence.AddRow(y, picture.Row(y));
  return {};
}

}  // namespace

bool PixelsSayData(ByteSpan image_file, const ImageHeader& header, JobContext& context) {
  if (LooksLikePlain(image_file) && DescribePlain(image_file).has_one_channel) return true;
  PanoramaEvidence evidence(header.size);
  return GatherPanoramaEvidence(image_file, header.size, context, evidence) && evidence.SaysData();
}

}  // namespace galley
