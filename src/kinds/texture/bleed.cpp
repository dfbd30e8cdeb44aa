// A texel that touches visible ones takes their mean colour, weighted by alpha. Any other takes the colour of
// its cell of 4x4 texels, which is the mean of the cell's visible texels. The cells make a smaller picture,
// whose own invisible ones are filled in the same way. So colour reaches every texel, and blocks far from an
// edge are solid.
#include "kinds/texture/bleed.h"

#include "codecs/alpha.h"
#include "codecs/channels.h"
#include "codecs/filter_taps.h"

namespace galley {
namespace {

constexpr std::uint32_t kBleedCell = 4;
constexpr std::uint32_t kRowsInBleedBand = 32;

bool IsInvisible(Pixel pixel) {
  return ChannelOf(pixel, 3) == 0;
}

bool IsInvisible(const Light& pixel) {
  return pixel[3] <= 0;
}

class MeanColor {
 public:
  void Add(const auto& pixel) {
    if (IsInvisible(pixel)) return;
    const Light values = ToFloats(pixel);
    for (std::size_t c = 0; c < 3; ++c) sums_[c] += double{values[c]} * values[3];
    weight_ += values[3];
  }

  bool IsEmpty() const { return weight_ == 0; }

  template <typename P>
  P WithAlpha(float alpha) const {
    const auto mean = [&](std::size_t c) { return static_cast<float>(sums_[c] / weight_); };
    const Light values = {mean(0), mean(1), mean(2), alpha};
    if constexpr (std::is_same_v<P, Pixel>) {
      return ToPixel(values);
    } else {
      return values;
    }
  }

 private:
  std::array<double, 3> sums_{};
  double weight_ = 0;
};

Pixel Hidden(Pixel pixel) {
  return pixel & MakePixel(255, 255, 255, 0);
}

Light Hidden(const Light& pixel) {
  return {pixel[0], pixel[1], pixel[2], 0};
}

template <typename P>
BasicImage<P> CellsOf(const BasicImage<P>& picture, JobContext& context) {
  BasicImage<P> cells(picture.Size().InBlocks());
  context.ParallelFor(cells.Size().height, [&](std::size_t row) {
    std::vector<MeanColor> means(cells.Size().width);
    for (std::size_t y = row * kBleedCell;
         y < std::min<std::size_t>((row + 1) * kBleedCell, picture.Size().height); ++y) {
      for (std::size_t x = 0; const P& pixel : picture.Row(y)) means[x++ / kBleedCell].Add(pixel);
    }
    std::ranges::transform(means, cells.Row(row).begin(),
                           [](const MeanColor& mean) { return mean.IsEmpty() ? P{} : mean.WithAlpha<P>(1); });
  });
  return cells;
}

template <typename P>
void BleedRow(BasicImage<P>& picture, std::int64_t y, const BasicImage<P>& cells, EdgeWrap wraps) {
  const auto [width, height] = picture.Size();
  const std::array<std::span<P>, 3> rows = {picture.Row(WithinEdges(y - 1, height, wraps.v)),
                                            picture.Row(static_cast<std::size_t>(y)),
                                            picture.Row(WithinEdges(y + 1, height, wraps.v))};
  const std::span<const P> own_cells = cells.Row(static_cast<std::size_t>(y) / kBleedCell);
  const std::size_t before_first = WithinEdges(-1, width, wraps.u);
  const std::size_t after_last = WithinEdges(width, width, wraps.u);
  for (std::size_t x = 0; x < width; ++x) {
    if (!IsInvisible(rows[1][x])) continue;
    MeanColor mean;
    for (const std::span<P> row : rows) {
      for (const std::size_t column : {x > 0 ? x - 1 : before_first, x, x + 1 < width ? x + 1 : after_last})
        mean.Add(row[column]);
    }
    rows[1][x] = mean.IsEmpty() ? Hidden(own_cells[x / kBleedCell]) : mean.WithAlpha<P>(0);
  }
}

}  // namespace

template <typename P>
void BleedColor(BasicImage<P>& picture, EdgeWrap wraps, JobContext& context) {
  if (std::ranges::none_of(picture.Pixels(), [](const P& pixel) { return IsInvisible(pixel); }) ||
      IsClear(picture.Pixels()))
    return;
  BasicImage<P> cells = CellsOf(picture, context);
  if (context.IsCancelled()) return;
  BleedColor(cells, wraps, context);

  // A band reads the rows beside it, so bands that touch take turns. The last one may touch the first.
  const std::size_t height = picture.Size().height;
  const std::size_t last_band = (height - 1) / kRowsInBleedBand;
  const auto bleed_band = [&](std::size_t band) {
    for (std::size_t y = band * kRowsInBleedBand; y < std::min((band + 1) * kRowsInBleedBand, height); ++y)
      BleedRow(picture, static_cast<std::int64_t>(y), cells, wraps);
  };
  for (const std::size_t turn : {0U, 1U})
    context.ParallelFor((last_band + 1 - turn) / 2, [&](std::size_t i) { bleed_band(2 * i + turn); });
  bleed_band(last_band);
}

template void BleedColor(Image&, EdgeWrap, JobContext&);
template void BleedColor(FloatImage&, EdgeWrap, JobContext&);

}  // namespace galley
