// Makes pixels of the rows of samples that TIFF and PSD store: any number of channels, of any depth.
#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "kinds/texture/color_profile.h"

namespace galley {

enum class SampleNumber : std::uint8_t { kUnsigned, kSigned, kFloat };
enum class ColorModel : std::uint8_t { kGray, kPalette, kRgb, kYCbCr, kInks };

/// The colour that a file has blended its pixels with, where they are not opaque.
enum class Matte : std::uint8_t { kNone, kBlack, kWhite };

/// Returns the value of a float with a sign bit, `exponent_bits`, and then `mantissa_bits`, of under 32 in
/// all.
float SmallFloat(std::uint32_t bits, unsigned exponent_bits, unsigned mantissa_bits);

struct SampleLayout {
  unsigned bits = 8;  ///< Samples that are not whole bytes are packed from the highest bit down.
  SampleNumber number = SampleNumber::kUnsigned;
  bool is_big_endian = true;

  ColorModel model = ColorModel::kRgb;
  bool is_inverted = false;    ///< True if each colour channel holds 1 minus its value.
  std::vector<Light> palette;  ///< It has an entry for every value of a sample.

  std::optional<std::size_t> transparency;  ///< The channel that holds opacity.
  Matte matte = Matte::kNone;
  std::optional<std::size_t> spare;  ///< The first channel that is neither colour nor opacity.

  std::size_t Colors() const { return model == ColorModel::kInks ? 4 : model >= ColorModel::kRgb ? 3 : 1; }
  SampleType Samples() const;
};

/// Where one row has the samples of one channel. The last two members count samples.
struct SampleRun {
  ByteSpan row;
  std::size_t first = 0;
  std::size_t step = 1;
};

/// Composes the rows of one file. Signed integers keep their values, and unsigned ones are scaled.
class RowComposer {
 public:
  /// `layout` must outlive this object.
  RowComposer(ByteSpan file, const SampleLayout& layout, AlphaReading alpha);

  /// Returns the channels that Compose takes, in its order.
  std::span<const std::size_t> Channels() const { return channels_; }

  /// Each of `runs` has a sample for every pixel of `out`. It is safe on any thread.
  void Compose(std::span<const SampleRun> runs, std::span<Pixel> out);
  void Compose(std::span<const SampleRun> runs, std::span<Light> out);

  /// Notes a spare channel that was left out, unless it is all black or all white.
  void Report(JobContext& context) const;

 private:
  void ComposeColor(std::span<const SampleRun> runs, std::span<const float> opacity,
                    std::span<Light> out) const;

  const SampleLayout& layout_;
  bool takes_spare_;
  std::vector<std::size_t> channels_;
  std::unique_ptr<ColorConversion> inks_;
  std::atomic<bool> spare_has_light_ = false;
  std::atomic<bool> spare_has_dark_ = false;
};

}  // namespace galley
