// A pixel depends on the one to its left, so one row is a single chain of instructions that mostly wait. Four
// rows are therefore undone in one loop, and their chains overlap.
#include <cstdlib>
#include <utility>

#include "codecs/dispatch.h"
#include "codecs/png_filters.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/png_filters.cpp"
#include <hwy/foreach_target.h>

#include "codecs/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {
namespace {

enum Filter : std::uint8_t { kNone, kSub, kUp, kAverage, kPaeth };

constexpr hn::CappedTag<std::int16_t, 4> kWide;
constexpr hn::Rebind<std::uint8_t, decltype(kWide)> kBytes;
using Channels = hn::Vec<decltype(kWide)>;

HWY_INLINE Channels LoadChannels(const std::uint8_t* from) {
  return hn::PromoteTo(kWide, hn::LoadU(kBytes, from));
}

HWY_INLINE Channels AllIf(bool condition) {
  return hn::Set(kWide, condition ? -1 : 0);
}

HWY_INLINE Channels Paeth(Channels left, Channels above, Channels corner) {
  const Channels from_left = hn::Abs(above - corner);
  const Channels from_above = hn::Abs(left - corner);
  const Channels from_corner = hn::Abs((above - corner - corner) + left);
  return hn::IfThenElse(hn::Min(from_above, from_corner) < from_left,
                        hn::IfThenElse(from_corner < from_above, corner, above), left);
}

/// Paeth's predictor gives each of the first three filters too, if the neighbours that they ignore are zero.
template <std::size_t Rows, bool HasPaeth, bool HasAverage>
HWY_NOINLINE void UnfilterRows(const std::uint8_t* HWY_RESTRICT in, std::size_t channels, std::size_t width,
                               const std::uint8_t* HWY_RESTRICT row_above, std::uint8_t* HWY_RESTRICT out) {
  const std::size_t stride = 1 + channels * width;
  Channels uses_left[Rows];
  Channels uses_above[Rows];
  Channels averages[Rows];
  for (std::size_t row = 0; row < Rows; ++row) {
    const std::uint8_t filter = in[row * stride];
    uses_left[row] = AllIf(filter == kSub || filter == kPaeth);
    uses_above[row] = AllIf(filter == kUp || filter == kPaeth);
    averages[row] = AllIf(filter == kAverage);
  }
  const std::uint8_t missing[4] = {0, 0, 0, static_cast<std::uint8_t>(channels == 3 ? 255 : 0)};
  for (std::size_t c = 0; c < 4; c += hn::Lanes(kWide)) {
    const Channels opaque = LoadChannels(missing + c);
    Channels lefts[Rows + 1];  // The first is of the row above.
    for (Channels& left : lefts) left = hn::Zero(kWide);
    for (std::size_t x = 0; x < width; ++x) {
      Channels above = LoadChannels(row_above + 4 * x + c);
      for (std::size_t row = 0; row < Rows; ++row) {
        const Channels corner = std::exchange(lefts[row], above);
        const Channels a = lefts[row + 1] & uses_left[row];
        const Channels b = above & uses_above[row];
        Channels guess = HasPaeth ? Paeth(a, b, corner & uses_left[row] & uses_above[row]) : a | b;
        if (HasAverage) guess = guess | (hn::ShiftRight<1>(lefts[row + 1] + above) & averages[row]);
        above = (guess + LoadChannels(in + row * stride + 1 + channels * x + c)) & hn::Set(kWide, 255);
        hn::StoreU(hn::DemoteTo(kBytes, above | opaque), kBytes, out + 4 * (row * width + x) + c);
      }
      lefts[Rows] = above;
    }
  }
}

void Unfilter(ByteSpan rows, std::size_t channels, ByteSpan row_above, std::span<Pixel> out) {
  constexpr std::size_t kTogether = 4;
  const std::size_t width = row_above.size() / sizeof(Pixel);
  const std::size_t stride = 1 + channels * width;
  const std::size_t height = out.size() / width;
  for (std::size_t y = 0; y < height;) {
    const std::size_t count = height - y >= kTogether ? kTogether : 1;
    unsigned filters = 0;
    for (std::size_t row = y; row < y + count; ++row) filters |= 1U << rows[row * stride];
    const auto kernel = count == 1                        ? UnfilterRows<1, true, true>
                        : filters < 1U << kAverage        ? UnfilterRows<kTogether, false, false>
                        : filters < 1U << kPaeth          ? UnfilterRows<kTogether, false, true>
                        : (filters >> kAverage & 1U) == 0 ? UnfilterRows<kTogether, true, false>
                                                          : UnfilterRows<kTogether, true, true>;
    kernel(&rows[y * stride], channels, width,
           y == 0 ? row_above.data() : reinterpret_cast<const std::uint8_t*>(&out[(y - 1) * width]),
           reinterpret_cast<std::uint8_t*>(&out[y * width]));
    y += count;
  }
}

}  // namespace
}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley {

void UnfilterToPixels(ByteSpan rows, std::size_t channels, ByteSpan row_above, std::span<Pixel> out) {
  GALLEY_DISPATCH(Unfilter)(rows, channels, row_above, out);
}

void UnfilterBytes(std::span<std::uint8_t> rows, ByteSpan row_above, std::size_t pixel_size) {
  const std::size_t row_size = row_above.size();
  const std::uint8_t* above = row_above.data();
  for (std::size_t start = 0; start + row_size < rows.size(); start += row_size + 1) {
    std::uint8_t* const row = &rows[start + 1];
    const auto undo = [&](const auto& guess) {
      for (std::size_t first = 0; first < pixel_size; ++first) {
        int left = 0;
        int corner = 0;
        for (std::size_t x = first; x < row_size; x += pixel_size) {
          left = row[x] = static_cast<std::uint8_t>(row[x] + guess(left, above[x], corner));
          corner = above[x];
        }
      }
    };
    if (rows[start] == 1) undo([](int a, int /*b*/, int /*c*/) { return a; });
    if (rows[start] == 2) undo([](int /*a*/, int b, int /*c*/) { return b; });
    if (rows[start] == 3) undo([](int a, int b, int /*c*/) { return (a + b) / 2; });
    if (rows[start] == 4) {
      undo([](int a, int b, int c) {
        const int from_above = std::abs(a - c);
        const int from_corner = std::abs(a + b - 2 * c);
        const int other = from_corner < from_above ? c : b;
        return std::min(from_above, from_corner) < std::abs(b - c) ? other : a;
      });
    }
    above = row;
  }
}

}  // namespace galley
#endif
