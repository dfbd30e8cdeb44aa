// Chooses a format that keeps what a picture holds, and reports what a format that someone chose loses.
#pragma once

#include "codecs/astc/encoder.h"
#include "codecs/channel_survey.h"
#include "galley/cooker.h"
#include "kinds/texture/settings.h"

namespace galley {

/// What is known of a picture once it is prepared.
struct PictureFacts {
  SampleType samples = SampleType::k8Bits;
  ChannelSurvey survey;
  Extent size;  ///< The size of one layer after `max_size`.
};

struct FormatChoice {
  TextureFormat format = TextureFormat::kRgba8;
  std::string_view reason;   ///< Why the format is not that of the settings, if it is not.
  bool needs_trial = false;  ///< True if the format stands only where it does no visible damage.
  bool is_stored = false;    ///< True if the source has its texels in this format already.
  AstcChannels astc_channels = AstcChannels::kRgba;
};

FormatChoice ChooseFormat(const TextureSettings& settings, const PictureFacts& facts,
                          const CookContext& context);

/// Returns the smallest format that holds every pixel as it is.
TextureFormat ExactFormat(const TextureSettings& settings, const PictureFacts& facts);

/// Reports the channels, range and precision that the picture loses in `format`.
void ReportLosses(TextureFormat format, const TextureSettings& settings, const PictureFacts& facts,
                  JobContext& context);

}  // namespace galley
