// Pixels as an image file of galley's own: the product of an importer that has had to decode or compose them.
//
// The file stores gray as one channel, alpha only if some pixel is not opaque, and floats as halves if that
// changes none of them. Its layout is private to one version of each importer that writes it.
#pragma once

#include "kinds/texture/canonical.h"
#include "kinds/texture/float_color.h"
#include "kinds/texture/image_file.h"

namespace galley {

/// What a plain image says besides its pixels.
struct PlainDescription {
  Extent size;  ///< The size of the whole picture, with its layers one below the other.
  SampleType samples = SampleType::k8Bits;
  TextureLayout layout = TextureLayout::kFlat;
  std::uint32_t layers = 1;
  std::optional<TextureUsage> usage;  ///< What the picture is for, if its source says so.
  bool has_one_channel = false;       ///< True if the source had no channels for colour.
  FloatColorSpace color_space;        ///< Only floats can have one.
};

/// Takes a picture's pixels in order, and never holds them in a wider form than the finished file does.
class PlainImageWriter {
 public:
  explicit PlainImageWriter(const PlainDescription& description);

  /// Pixels that are to be integers are rounded, and clipped to the range 0 to 1.
  void Add(std::span<const Light> pixels);

  /// The description's samples must be of 8 bits.
  void Add(std::span<const Pixel> pixels);

  /// Replaces the description's, for a reader that knows only after it has seen every pixel.
  void SetPremultiplied(bool is_premultiplied) {
    description_.color_space.is_premultiplied = is_premultiplied;
  }

  /// Every pixel must have been added.
  Bytes Take();

  /// Which channels each pixel has in the file, and how many bytes each of those takes.
  struct Form {
    bool has_color = false;
    bool has_alpha = false;
    std::uint8_t sample_size = 1;

    std::size_t PixelSize() const { return ((has_color ? 3U : 1U) + (has_alpha ? 1U : 0U)) * sample_size; }
    friend bool operator==(Form, Form) = default;
  };

 private:
  /// Rewrites the pixels that have been added, if `form` is not theirs.
  void Widen(Form form);

  /// Returns the room for that many more pixels.
  std::span<std::uint8_t> Extend(std::size_t count);

  PlainDescription description_;
  Form form_;
  std::size_t count_ = 0;
  Bytes file_;
};

Bytes ToImageFile(const Image& image);
Bytes ToImageFile(const FloatImage& image);

/// Returns nothing for any file but a plain image that has a usage. The header must be valid.
std::optional<TextureUsage> UsageStatedIn(ByteSpan image_file);

/// These take a plain image whose header has been read without an error.
PlainDescription DescribePlain(ByteSpan file);
void ReadPlainRow(ByteSpan file, std::uint32_t y, std::span<Light> row);

}  // namespace galley
