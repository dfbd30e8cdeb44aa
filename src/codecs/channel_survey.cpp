#include "codecs/channel_survey.h"

#include <cmath>

#include "codecs/channels.h"
#include "codecs/samples.h"

namespace galley {

void ChannelSurvey::Add(std::span<const Pixel> pixels) {
  if (pixels.empty()) return;
  Pixel in_all = ~0U;
  Pixel in_any = 0;
  std::int16_t spread = 0;
  for (const Pixel pixel : pixels) {
    in_all &= pixel;
    in_any |= pixel;
    const auto red = static_cast<std::int16_t>(ChannelOf(pixel, 0) - ChannelOf(pixel, 1));
    const auto blue = static_cast<std::int16_t>(ChannelOf(pixel, 2) - ChannelOf(pixel, 1));
    spread = std::max(spread, std::max(std::max(red, blue), static_cast<std::int16_t>(-std::min(red, blue))));
  }
  Add(ChannelSurvey{ToFloats(in_all), ToFloats(in_any), static_cast<float>(spread) / 255});
}

void ChannelSurvey::Add(std::span<const Light> pixels) {
  ChannelSurvey own = *this;
  for (const Light& pixel : pixels) {
    for (std::size_t c = 0; c < 4; ++c) {
      own.least[c] = std::min(own.least[c], pixel[c]);
      own.most[c] = std::max(own.most[c], pixel[c]);
    }
    own.color_spread =
        std::max({own.color_spread, std::abs(pixel[0] - pixel[1]), std::abs(pixel[2] - pixel[1])});
  }
  own.fits_8_bits = own.fits_8_bits && AreAll8Bits(pixels);
  own.fits_halves = own.fits_halves && AreAllHalves(pixels);
  *this = own;
}

void ChannelSurvey::Add(const ChannelSurvey& other) {
  for (std::size_t c = 0; c < 4; ++c) {
    least[c] = std::min(least[c], other.least[c]);
    most[c] = std::max(most[c], other.most[c]);
  }
  color_spread = std::max(color_spread, other.color_spread);
  fits_8_bits &= other.fits_8_bits;
  fits_halves &= other.fits_halves;
}

}  // namespace galley
