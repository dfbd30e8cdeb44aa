// Turns decoded pixels into those that a texture's largest mip is meant to hold.
#pragma once

#include "codecs/channel_survey.h"
#include "kinds/texture/color_profile.h"
#include "kinds/texture/settings.h"

namespace galley {

enum class FloatMeaning : std::uint8_t { kLight, kData };

/// Makes every value finite, and light never negative, with a warning if it had to. NaN becomes 0, and an
/// infinity becomes the picture's largest or smallest value, which for light is at least 65504.
void MendFloats(FloatImage& picture, FloatMeaning meaning, JobContext& context);

/// Some programs save an alpha of zero where they mean none. A picture that is also all black or all white is
/// taken as a blank that someone wanted.
template <typename P>
void ShowIfWhollyInvisible(BasicImage<P>& picture, JobContext& context);

/// Applies one job's settings to the pixels of one image file.
class Preparation {
 public:
  Preparation(ByteSpan image_file, SampleType samples, const TextureSettings& settings);

  /// Returns how the prepared pixels hold red, green and blue.
  Transfer HeldTransfer() const;

  /// Does the work that each pixel needs by itself, and adds the result to `survey`. That is all the work for
  /// a picture of integers that hides no texel. It is safe on any thread.
  template <typename P>
  void PrepareRun(std::span<P> pixels, ChannelSurvey& survey) const;

  /// Does all the work on a picture that is whole, and reports what it had to mend.
  template <typename P>
  ChannelSurvey PrepareWhole(BasicImage<P>& picture, JobContext& context) const;

  /// Warns of a colour profile that could not be applied. PrepareWhole calls it.
  void ReportProfile(JobContext& context) const;

 private:
  SampleType samples_;
  TextureSettings settings_;
  Result<std::unique_ptr<ColorConversion>> conversion_ = std::unique_ptr<ColorConversion>();
};

}  // namespace galley
