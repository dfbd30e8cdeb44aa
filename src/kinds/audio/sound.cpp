#include "kinds/audio/sound.h"

#include <cmath>

#include "base/try.h"
#include "steps/input_limits.h"

namespace galley::audio {

bool Sound::FitsSixteenBits() const {
  return std::ranges::all_of(samples,
                             [](float sample) { return sample * 32768 == std::floor(sample * 32768); });
}

Status CheckLength(std::uint64_t frames, std::uint32_t channels, JobContext& context) {
  return context.CheckLimit(Limit::kUnpackedBytes, CappedProduct(frames, channels * sizeof(float)));
}

Result<Sound> DecodeAll(AudioDecoder& decoder) {
  constexpr std::size_t kFramesAtOnce = 16384;
  const AudioInfo& info = decoder.Info();
  Sound sound{info.sample_rate, info.channels, {}, info.loop};
  decoder.SetLooping(false);
  // It grows as it is read, since a damaged file may claim any length.
  while (decoder.Position() < info.end) {
    const std::size_t before = sound.samples.size();
    sound.samples.resize(before + kFramesAtOnce * info.channels);
    GALLEY_ASSIGN(const std::size_t frames, decoder.Read(std::span(sound.samples).subspan(before)));
    sound.samples.resize(before + frames * info.channels);
  }
  return sound;
}

}  // namespace galley::audio
