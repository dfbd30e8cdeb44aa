#include "kinds/audio/waveform.h"

#include <cmath>

#include "base/try.h"
#include "formats/audio/sound_layout.h"
#include "kinds/texture/export.h"

namespace galley::audio {
namespace {

constexpr Extent kWaveformSize{128, 64};

/// Of a long sound, each column hears only its first frames.
constexpr std::uint64_t kMostFramesInColumn = 8192;

}  // namespace

Result<Bytes> DrawWaveform(ByteSpan cooked) {
  GALLEY_ASSIGN(AudioDecoder decoder, AudioDecoder::Open(cooked));
  decoder.SetLooping(false);
  const AudioInfo& info = decoder.Info();
  const std::uint64_t frames = sound_layout::Count(info.end);
  Image image(kWaveformSize);
  std::vector<float> samples;
  for (std::uint32_t x = 0; x < kWaveformSize.width; ++x) {
    const FrameIndex start{frames * x / kWaveformSize.width};
    if (start != decoder.Position()) GALLEY_TRY(decoder.Seek(start));
    const std::uint64_t count = frames * (x + 1) / kWaveformSize.width - sound_layout::Count(start);
    samples.assign(std::clamp<std::uint64_t>(count, 1, kMostFramesInColumn) * info.channels, 0);
    GALLEY_TRY(decoder.Read(samples));
    const auto [low, high] = std::ranges::minmax(samples);
    double power = 0;
    for (const double sample : samples) power += sample * sample / static_cast<double>(samples.size());
    const bool is_looped = info.loop && start >= info.loop->start && start < info.loop->end;
    for (std::uint32_t y = 0; y < kWaveformSize.height; ++y) {
      constexpr double kRow = 2.0 / kWaveformSize.height;
      const double top = 1 - y * kRow;
      const bool is_wave = top >= std::min(low, 0.0F) && top - kRow <= std::max(high, 0.0F);
      const bool is_core = is_wave && (top - kRow / 2) * (top - kRow / 2) <= power;
      image.Row(y)[x] = is_core   ? MakePixel(30, 100, 190)
                        : is_wave ? MakePixel(90, 160, 235)
                                  : MakePixel(240, 170, 40, is_looped ? 70 : 0);
    }
  }
  return WritePng(image);
}

}  // namespace galley::audio
