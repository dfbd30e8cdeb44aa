// What a picture's pixels say about how it is meant.
#pragma once

#include <vector>

#include "galley/cooker.h"
#include "kinds/texture/image_file.h"

namespace galley {

/// Gathers from the pixels as they are decoded, before anything changes them. The result does not depend on
/// how the rows are divided between calls.
class PixelEvidence {
 public:
  /// `settings` are the job's, and say which questions are open.
  PixelEvidence(const ImageHeader& /*header*/, const Settings& /*settings*/) {}

  /// Takes the rows from `first_row` up to `end_row`. Rows come in order, and others may not be read.
  void Add(const Image& /*image*/, std::uint32_t /*first_row*/, std::uint32_t /*end_row*/) {}
  void Add(const FloatImage& /*image*/, std::uint32_t /*first_row*/, std::uint32_t /*end_row*/) {}
};

struct Verdict {
  Settings settings;  ///< The settings to cook with, in the form that EffectiveSettings gives.
  std::vector<SettingOrigin> origins;  ///< The reason for each of them that the evidence decided.
};

/// Reports nothing. A large picture's cook also asks after the first rows, to guess what the verdict will be.
inline Result<Verdict> WeighEvidence(const PixelEvidence& /*evidence*/, const CookContext& context) {
  return Verdict{context.GetSettings()};
}

}  // namespace galley
