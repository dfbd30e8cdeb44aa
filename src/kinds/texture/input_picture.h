// A picture that an importer reads in order to make another of it.
#pragma once

#include <memory>
#include <string>
#include <variant>

#include "codecs/channel_survey.h"
#include "codecs/resample.h"
#include "kinds/texture/image_file.h"

namespace galley {

/// Returns the versions of all that shapes the pixels, for the key of an importer that decodes pictures.
std::string InputPictureVersions();

/// An image file whose header has been read.
class PictureFile {
 public:
  /// Takes any flat picture, OpenEXR too. `file` must outlive the result. If `name` is not empty, what the
  /// decoders report is passed on under that name.
  static Result<PictureFile> Open(ByteSpan file, std::string name, JobContext& context);

  /// Returns the file in a format that DecodeImage reads.
  ByteSpan View() const { return plain_ ? ByteSpan(*plain_) : file_; }
  const ImageHeader& Header() const { return header_; }
  const std::string& Name() const { return name_; }

 private:
  ByteSpan file_;
  std::shared_ptr<const Bytes> plain_;  ///< The pixels of an OpenEXR file.
  ImageHeader header_;
  std::string name_;
};

/// Returns how a picture of these samples holds red, green and blue.
inline Transfer StoredTransfer(bool is_color, SampleType samples) {
  return is_color && samples != SampleType::kFloat ? Transfer::kSrgb : Transfer::kLinear;
}

struct PictureReading {
  bool is_color = false;  ///< If true, integers are taken as sRGB. Otherwise values are taken as they are.
  bool applies_profile = true;  ///< If true, a colour is converted from the profile that its file states.
  AlphaReading alpha = AlphaReading::kAuto;
};

/// How a picture is enlarged.
struct Magnification {
  EdgeWrap wraps;
  bool is_nearest = false;

  friend bool operator==(Magnification, Magnification) = default;
};

/// Decoded pixels at the precision of their file. Copies share them.
class InputPicture {
 public:
  /// Makes a picture of one pixel, in linear light.
  explicit InputPicture(const Light& everywhere = {1, 1, 1, 1});

  static Result<InputPicture> Decode(const PictureFile& file, PictureReading reading, JobContext& context);

  Extent Size() const;
  SampleType Samples() const { return samples_; }
  ChannelSurvey Survey() const;

  /// Calls `visit` with the Image or the FloatImage that holds the pixels.
  void Visit(const auto& visit) const { std::visit(visit, *pixels_); }

  bool SharesPixelsWith(const InputPicture& other) const { return pixels_ == other.pixels_; }

  /// Returns the mean of the pixels, in linear light.
  Light Average() const;

  /// Returns the linear light that a GPU would sample at the centre of a pixel of an image of `size`, which
  /// must be at least as large as this one.
  Light At(std::uint32_t x, std::uint32_t y, Extent size, Magnification magnification) const;

  /// Does that for a whole row, and gives colour as `wanted` says. A picture that already has that size and
  /// that transfer gives exactly its own values.
  void ReadRow(std::uint32_t y, Extent size, Magnification magnification, Transfer wanted,
               std::span<Light> row) const;

 private:
  Light LightAt(std::uint32_t x, std::uint32_t y) const;

  std::shared_ptr<const std::variant<Image, FloatImage>> pixels_;
  SampleType samples_ = SampleType::k8Bits;
  Transfer held_ = Transfer::kLinear;
};

}  // namespace galley
