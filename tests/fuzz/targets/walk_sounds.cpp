#include <vector>

#include "fuzz/targets/checks.h"
#include "fuzz/targets/walks.h"
#include "galley/audio_decoder.h"

namespace galley::fuzz {

bool WalkSound(ByteSpan bytes) {
  constexpr std::size_t kFrames = 1000;
  Result<AudioDecoder> decoder = AudioDecoder::Open(bytes);
  if (!decoder) return false;
  const AudioInfo info = decoder->Info();
  Require(info.channels > 0 && info.sample_rate > 0, "a sound has a channel and a rate");
  Require(!info.loop || (info.loop->start < info.loop->end && info.loop->end <= info.end),
          "a loop is within its sound");
  std::vector<float> samples(kFrames * info.channels);
  const auto end = static_cast<std::uint64_t>(info.end);
  for (const bool is_looping : {false, true}) {
    decoder->SetLooping(is_looping);
    for (const std::uint64_t frame : {std::uint64_t{0}, end / 2, end - end / 100, end}) {
      if (!decoder->Seek(FrameIndex{frame})) return false;
      const Result<std::size_t> frames = decoder->Read(samples);
      if (!frames) return false;
      Require(*frames <= kFrames && decoder->Position() <= info.end, "a read stays within its sound");
    }
  }
  return true;
}

}  // namespace galley::fuzz
