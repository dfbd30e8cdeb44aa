// What a picture's pixels say about how it is meant.
#pragma once

#include <vector>

#include "galley/cooker.h"
#include "kinds/texture/evidence_rules.h"

namespace galley {

/// Gathers from the pixels as they are decoded, before anything changes them. The result does not depend on
/// how the rows are divided between calls.
class PixelEvidence {
 public:
  /// `settings` are the job's. If they leave no question open, no pixel is read.
  PixelEvidence(const ImageHeader& header, const Settings& settings);

  /// Takes the rows from `first_row` up to `end_row`. Rows come in order, and others may not be read.
  template <typename P>
  void Add(const BasicImage<P>& image, std::uint32_t first_row, std::uint32_t end_row) {
    if (hint_) CountPixels(image, first_row, end_row, swizzle_, counts_);
    rows_ = end_row;
  }

  /// Returns nothing if the plan's guess stands: the usage is decided, or the rows so far say too little.
  std::optional<UsageFinding> Judge() const;

  const ImageHeader& Header() const { return header_; }

 private:
  ImageHeader header_;
  std::optional<UsageHint> hint_;
  bool has_chosen_format_ = false;
  Swizzle swizzle_{};
  PixelCounts counts_;
  std::uint32_t rows_ = 0;
};

struct Verdict {
  Settings settings;  ///< The settings to cook with, in the form that EffectiveSettings gives.
  std::vector<SettingOrigin> origins;  ///< The reason for each of them that the evidence decided.
};

/// Reports nothing. A large picture's cook also asks after the first rows, to guess what the verdict will be.
Result<Verdict> WeighEvidence(const PixelEvidence& evidence, const CookContext& context);

/// True if `settings` choose a format of integers with no sRGB form, or of one float. Nobody chooses such a
/// format for a colour.
bool ChoosesDataFormat(const Settings& settings);

}  // namespace galley
