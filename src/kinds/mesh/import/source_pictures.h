// Reads the pixels of a model's images, whether they are embedded or are files of their own.
#pragma once

#include <map>

#include "codecs/image.h"
#include "kinds/mesh/import/source_materials.h"

namespace galley::mesh {

/// What a picture's pixels say about how it can be meant.
struct PictureTraits {
  bool is_normal_map = false;
  bool is_opaque = true;

  /// True if the alpha varies, and the colour cannot be a mask because it is flat or is not grey.
  bool has_mask_in_alpha = false;
};

PictureTraits TraitsOfPixels(std::span<const Pixel> pixels);

/// Each file that this reads becomes an input of the import, even one that is missing. It gives no
/// diagnostics about a picture, since the picture's own cook does that.
class SourcePictures {
 public:
  /// `images` must outlive this object.
  SourcePictures(ImportContext& context, std::span<const SourceImage> images)
      : context_(context), images_(images) {}

  /// Fails if the file is missing or cannot be decoded. Models that share a file decode it only once.
  const Result<PictureTraits>& Traits(std::size_t image);

  /// The bytes last as long as the import.
  Result<ByteSpan> File(std::size_t image);

  /// True if the two have the same path, or are embedded with the same bytes.
  bool AreSame(std::size_t first, std::size_t second) const;

  /// Returns the image's name, or the last part of its path.
  std::string_view NameOf(std::size_t image) const;

 private:
  Result<PictureTraits> ReadTraits(const SourceImage& image);

  ImportContext& context_;
  std::span<const SourceImage> images_;
  std::map<std::size_t, Result<PictureTraits>> traits_;
};

}  // namespace galley::mesh
