// A separable filter, down the columns and then along the row. Source rows become linear floats as they are
// needed and wait in a ring, so an 8-bit image is never held as floats. Values are scaled as 8-bit ones are,
// from 0 to 255, whatever the image holds.
#include "codecs/resample.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "codecs/dispatch.h"
#include "codecs/filter_taps.h"
#include "codecs/tent_filter.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/resample.cpp"
#include <hwy/foreach_target.h>

#include "codecs/pixel_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {
namespace {

/// Added to alpha as a weight, so that wholly transparent regions keep their colour.
constexpr float kLeastWeight = 1.0F / 64;

HWY_INLINE void LoadPlanes(const Pixel* from, Floats (&planes)[4]) {
  const Words pixels = hn::LoadU(kWords, from);
  for (int c = 0; c < 4; ++c) planes[c] = Channel(pixels, c);
}

HWY_INLINE void LoadPlanes(const Light* from, Floats (&planes)[4]) {
  hn::LoadInterleaved4(kFloats, from->data(), planes[0], planes[1], planes[2], planes[3]);
  for (Floats& plane : planes) plane *= Splat(255);
}

/// These store up to a vector of pixels, and no more than `count`.
HWY_INLINE void StorePlanes(const Floats (&planes)[4], Pixel* to, std::size_t count) {
  StorePixels(ToPixels(planes), to, count);
}

HWY_INLINE void StorePlanes(const Floats (&planes)[4], Light* to, std::size_t count) {
  Floats scaled[4];
  for (int c = 0; c < 4; ++c) scaled[c] = Clamped(planes[c], 0, 255) / Splat(255);
  float values[4 * kLanes];
  hn::StoreInterleaved4(scaled[0], scaled[1], scaled[2], scaled[3], kFloats, values);
  std::memcpy(to, values, HWY_MIN(count, kLanes) * sizeof(Light));
}

template <typename P>
constexpr P kOpaqueWhite = ~P{0};
template <>
constexpr Light kOpaqueWhite<Light> = {1, 1, 1, 1};

template <typename P>
class TileFilter {
 public:
  TileFilter(const BasicImage<P>& source, const FilterOptions& options, const FilterTaps& columns,
             const FilterTaps& rows)
      : source_(source),
        options_(options),
        columns_(columns),
        rows_(rows),
        padded_((columns.reach + 2 * kMaxLanes - 1) / (2 * kMaxLanes) * 2 * kMaxLanes),
        stride_(padded_ + 2 * kMaxLanes),
        pixels_(padded_, kOpaqueWhite<P>),
        storage_(std::make_unique_for_overwrite<float[]>((rows.count + 2) * 4 * stride_ + kMaxLanes)) {
    void* start = storage_.get();
    std::size_t room = kMaxLanes * sizeof(float);
    lines_ = static_cast<float*>(std::align(room, sizeof(float), start, room));
    // The last vector of a row reads past the pixels that count.
    std::fill_n(Line(rows.count), 2 * 4 * stride_, 0.0F);
  }

  /// Rows must come in order.
  void FilterRow(std::size_t y, std::span<P> out) {
    const auto first = static_cast<std::size_t>(rows_.first[y]);
    for (; loaded_ < first + rows_.count; ++loaded_) LoadRow();
    float* const sharp = Line(rows_.count);
    float* const soft = Line(rows_.count + 1);
    // Most rows of most images are opaque, and need neither a plane for alpha nor the soft filter.
    const bool is_opaque = opaque_rows_ >= rows_.count;
    const bool weighs = options_.weigh_by_alpha && !is_opaque;
    SumColumns(rows_.sharp, y, is_opaque ? 3 : 4, sharp);
    if (weighs) SumColumns(rows_.soft, y, 4, soft);
    for (std::size_t x = 0; x < out.size(); x += kLanes) {
      Floats sums[4];
      is_opaque ? SumRow<3>(columns_.sharp, sharp, x, sums) : SumRow<4>(columns_.sharp, sharp, x, sums);
      if (weighs) Unweigh(soft, x, sums);
      for (int c = 0; c < 3 && is_opaque && options_.weigh_by_alpha; ++c)
        sums[c] *= Splat(1 / (255 + kLeastWeight));
      if (is_opaque) sums[3] = Splat(255);
      if (options_.content == PixelContent::kNormal) MakeUnit(sums);
      for (int c = 0; c < 3 && options_.content == PixelContent::kSrgb; ++c) sums[c] = LinearToSrgb(sums[c]);
      StorePlanes(sums, &out[x], out.size() - x);
    }
  }

 private:
  /// Four planes of `stride_` floats. The ring comes first, then two lines of column sums.
  float* Line(std::size_t number) const { return lines_ + number * 4 * stride_; }

  void LoadRow() {
    const Extent size = source_.Size();
    const auto row = source_.Row(
        WithinEdges(rows_.origin + static_cast<std::int64_t>(loaded_), size.height, options_.wraps.v));
    for (std::size_t x = 0; x < columns_.reach;) {
      const std::int64_t column = columns_.origin + static_cast<std::int64_t>(x);
      const std::size_t from = WithinEdges(column, size.width, options_.wraps.u);
      const std::size_t run =
          column < 0 && !options_.wraps.u ? 1 : HWY_MIN(size.width - from, columns_.reach - x);
      std::copy_n(&row[from], run, &pixels_[x]);
      x += run;
    }
    // A tile's rows are too short for the CPU to see them coming.
    const auto later = source_
                           .Row(WithinEdges(rows_.origin + static_cast<std::int64_t>(loaded_) + 2,
                                            size.height, options_.wraps.v))
                           .subspan(WithinEdges(columns_.origin, size.width, false));
    float* const line = Line(loaded_ % rows_.count);
    Floats least_alpha = Splat(255);
    for (std::size_t x = 0; x < padded_; x += kLanes) {
      if (x < later.size()) hwy::Prefetch(&later[x]);
      Floats planes[4];
      LoadPlanes(&pixels_[x], planes);
      least_alpha = hn::Min(least_alpha, planes[3]);
      const Floats alpha = planes[3] + Splat(options_.weigh_by_alpha ? kLeastWeight : 0);
      for (int c = 0; c < 3; ++c) {
        Floats value = planes[c];
        if (options_.content == PixelContent::kSrgb) value = SrgbToLinear(value);
        if (options_.weigh_by_alpha) value *= alpha;
        hn::Store(value, kFloats, line + static_cast<std::size_t>(c) * stride_ + x);
      }
      hn::Store(alpha, kFloats, line + 3 * stride_ + x);
    }
    opaque_rows_ = hn::AllTrue(kFloats, least_alpha == Splat(255)) ? opaque_rows_ + 1 : 0;
  }

  void SumColumns(const std::vector<float>& weights, std::size_t y, std::size_t planes,
                  float* HWY_RESTRICT out) const {
    const std::size_t first = static_cast<std::size_t>(rows_.first[y]) % rows_.count;
    if (rows_.halves && columns_.halves) return HalveColumns(weights, first, planes, out);
    for (std::size_t x = 0; x < padded_; x += kLanes) {
      Floats sums[4] = {Splat(0), Splat(0), Splat(0), Splat(0)};
      for (std::size_t tap = 0, line = first; tap < rows_.count; ++tap) {
        const Floats weight = Splat(weights[rows_.Index(tap, y)]);
        for (std::size_t c = 0; c < 4; ++c)
          sums[c] += weight * hn::Load(kFloats, Line(line) + c * stride_ + x);
        if (++line == rows_.count) line = 0;
      }
      for (std::size_t c = 0; c < 4; ++c) hn::Store(sums[c], kFloats, out + c * stride_ + x);
    }
  }

  /// The usual case. Its weights are symmetric, and each plane is left with its even columns before its odd
  /// ones.
  void HalveColumns(const std::vector<float>& weights, std::size_t first, std::size_t planes,
                    float* HWY_RESTRICT out) const {
    const float* lines[kHalvingTaps];
    Floats factors[kHalvingTaps / 2];
    for (std::size_t tap = 0; tap < kHalvingTaps; ++tap) lines[tap] = Line((first + tap) % kHalvingTaps);
    for (std::size_t tap = 0; tap < kHalvingTaps / 2; ++tap) factors[tap] = Splat(weights[tap]);
    HWY_ALIGN float pair[2 * kLanes];
    for (std::size_t c = 0; c < planes; ++c) {
      for (std::size_t x = 0; x < padded_; x += 2 * kLanes) {
        for (std::size_t side = 0; side < 2; ++side) {
          const std::size_t at = c * stride_ + x + side * kLanes;
          Floats sum = Splat(0);
          for (std::size_t tap = 0; tap < kHalvingTaps / 2; ++tap)
            sum += factors[tap] * (hn::Load(kFloats, lines[tap] + at) +
                                   hn::Load(kFloats, lines[kHalvingTaps - 1 - tap] + at));
          hn::Store(sum, kFloats, pair + side * kLanes);
        }
        Floats even;
        Floats odd;
        hn::LoadInterleaved2(kFloats, pair, even, odd);
        hn::StoreU(even, kFloats, out + c * stride_ + x / 2);
        hn::StoreU(odd, kFloats, out + c * stride_ + (stride_ + x) / 2);
      }
    }
  }

  template <std::size_t Planes>
  HWY_INLINE void SumRow(const std::vector<float>& weights, const float* line, std::size_t x,
                         Floats (&sums)[4]) const {
    for (Floats& sum : sums) sum = Splat(0);
    if (rows_.halves && columns_.halves) {
      for (std::size_t tap = 0; tap < kHalvingTaps / 2; ++tap) {
        const auto load = [&](std::size_t c, std::size_t column) HWY_ATTR {
          return hn::LoadU(kFloats, line + c * stride_ + column % 2 * stride_ / 2 + x + column / 2);
        };
        for (std::size_t c = 0; c < Planes; ++c)
          sums[c] += Splat(weights[tap]) * (load(c, tap) + load(c, kHalvingTaps - 1 - tap));
      }
      return;
    }
    if (columns_.halves) {
      for (std::size_t tap = 0; tap < columns_.count; tap += 2) {
        for (std::size_t c = 0; c < 4; ++c) {
          Floats even;
          Floats odd;
          hn::LoadInterleaved2(kFloats, line + c * stride_ + 2 * x + tap, even, odd);
          sums[c] += even * Splat(weights[tap]) + odd * Splat(weights[tap + 1]);
        }
      }
      return;
    }
    const Ints first = hn::LoadU(kInts, &columns_.first[x]);
    for (std::size_t tap = 0; tap < columns_.count; ++tap) {
      const Floats weight = hn::LoadU(kFloats, &weights[columns_.Index(tap, x)]);
      for (std::size_t c = 0; c < 4; ++c)
        sums[c] += weight * hn::GatherIndex(kFloats, line + c * stride_ + tap, first);
    }
  }

  /// Beside a cut-out's edge, negative lobes leave a total weight near zero. The soft filter's colour is used
  /// there.
  HWY_INLINE void Unweigh(const float* soft_line, std::size_t x, Floats (&sums)[4]) const {
    Floats soft[4];
    SumRow<4>(columns_.soft, soft_line, x, soft);
    const Mask is_stable = sums[3] > soft[3] * Splat(0.8F);
    const Floats scale = Splat(1) / hn::Max(Select(is_stable, sums[3], soft[3]), Splat(kLeastWeight / 2));
    for (int c = 0; c < 3; ++c) sums[c] = Select(is_stable, sums[c], soft[c]) * scale;
    sums[3] -= Splat(kLeastWeight);
  }

  const BasicImage<P>& source_;
  FilterOptions options_;
  const FilterTaps& columns_;
  const FilterTaps& rows_;
  std::size_t padded_;
  std::size_t stride_;
  std::vector<P> pixels_;
  std::unique_ptr<float[]> storage_;
  float* lines_ = nullptr;
  std::size_t loaded_ = 0;
  std::size_t opaque_rows_ = 0;  ///< The last loaded, in a row.
};

template <typename P>
void FilterRectangle(const BasicImage<P>& source, const FilterOptions& options, std::size_t left,
                     std::size_t top, Extent size, BasicImage<P>& target) {
  const FilterTaps columns(source.Size().width, target.Size().width, left, size.width);
  const FilterTaps rows(source.Size().height, target.Size().height, top, size.height);
  TileFilter<P> filter(source, options, columns, rows);
  for (std::size_t y = 0; y < size.height; ++y)
    filter.FilterRow(y, target.Row(top + y).subspan(left, size.width));
}

void MakeUnitPixels(std::span<Pixel> pixels) {
  const Floats middle = Splat(127.5F);
  for (std::size_t at = 0; at < pixels.size(); at += kLanes) {
    const Words packed = LoadPixels(&pixels[at], pixels.size() - at);
    Floats stored[4] = {Channel(packed, 0), Channel(packed, 1), Channel(packed, 2), Channel(packed, 3)};
    const Floats x = stored[0] - middle;
    const Floats y = stored[1] - middle;
    const Floats z = hn::Sqrt(hn::Max(middle * middle - x * x - y * y, Splat(0)));
    stored[2] = Select(stored[2] == Splat(0), z + middle, stored[2]);
    MakeUnit(stored);
    StorePixels(ToPixels(stored), &pixels[at], pixels.size() - at);
  }
}

}  // namespace
}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley {
namespace {

template <typename P>
void FillTile(const BasicImage<P>& source, const FilterOptions& options, std::size_t tile,
              BasicImage<P>& target, const auto& filter) {
  const Extent whole = target.Size();
  const auto left = static_cast<std::uint32_t>(tile % ResampleTiles(whole).width * kResampleTile.width);
  const auto top = static_cast<std::uint32_t>(tile / ResampleTiles(whole).width * kResampleTile.height);
  filter(source, options, left, top,
         Extent{std::min(kResampleTile.width, whole.width - left),
                std::min(kResampleTile.height, whole.height - top)},
         target);
}

}  // namespace

Extent ResampleTiles(Extent target) {
  return {(target.width + kResampleTile.width - 1) / kResampleTile.width,
          (target.height + kResampleTile.height - 1) / kResampleTile.height};
}

void ResampleTile(const Image& source, const FilterOptions& options, std::size_t tile, Image& target) {
  FillTile(source, options, tile, target, GALLEY_DISPATCH(FilterRectangle<Pixel>));
}

void ResampleTile(const FloatImage& source, const FilterOptions& options, std::size_t tile,
                  FloatImage& target) {
  FillTile(source, options, tile, target,
           options.is_unbounded ? FilterWithTent : GALLEY_DISPATCH(FilterRectangle<Light>));
}

void Renormalize(std::span<Pixel> pixels) {
  GALLEY_DISPATCH(MakeUnitPixels)(pixels);
}

}  // namespace galley
#endif
