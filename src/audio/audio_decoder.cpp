#include "galley/audio_decoder.h"

#include <algorithm>
#include <cassert>

#include "audio/frame_reader.h"
#include "base/byte_io.h"
#include "formats/audio/sound_layout.h"

namespace galley {
namespace {

class MemoryStream final : public AssetStream {
 public:
  explicit MemoryStream(ByteSpan bytes) : bytes_(bytes) {}

  ByteSize Size() const override { return {bytes_.size()}; }
  Status Read(std::uint64_t offset, std::span<std::uint8_t> out) override {
    if (!InBounds(offset, out.size(), bytes_.size())) return audio::DamagedSound();
    std::ranges::copy(bytes_.subspan(offset, out.size()), out.begin());
    return {};
  }

 private:
  ByteSpan bytes_;
};

}  // namespace

Result<AudioDecoder> AudioDecoder::Open(ByteSpan bytes) {
  return Open(std::make_unique<MemoryStream>(bytes));
}

Result<AudioDecoder> AudioDecoder::Open(std::unique_ptr<AssetStream> stream) {
  // An Ogg's first packet starts at byte 28, and names its codec.
  std::array<std::uint8_t, 36> start{};
  if (!stream || stream->Size().bytes < start.size()) return audio::DamagedSound();
  GALLEY_TRY(stream->Read(0, start));
  const std::string_view text = AsText(start);
  const auto open = text.starts_with("RIFF")     ? audio::OpenWav
                    : text.ends_with("OpusHead") ? audio::OpenOpus
                                                 : audio::OpenVorbis;
  GALLEY_ASSIGN(auto reader, open(*stream));
  return AudioDecoder(std::move(stream), std::move(reader));
}

AudioDecoder::AudioDecoder(std::unique_ptr<AssetStream> stream, std::unique_ptr<audio::FrameReader> reader)
    : stream_(std::move(stream)), reader_(std::move(reader)), info_(reader_->Info()) {
  info_.loop = sound_layout::FittedLoop(info_.loop, info_.end);
  is_looping_ = info_.loop.has_value();
}

AudioDecoder::AudioDecoder(AudioDecoder&& other) noexcept = default;
AudioDecoder& AudioDecoder::operator=(AudioDecoder&& other) noexcept = default;
AudioDecoder::~AudioDecoder() = default;

Result<std::size_t> AudioDecoder::Read(std::span<float> out) {
  assert(reader_ != nullptr && "this decoder has been moved from");
  using sound_layout::Count;
  const std::size_t wanted = out.size() / info_.channels;
  const AudioLoop loop = info_.loop.value_or(AudioLoop{{}, info_.end});
  std::size_t done = 0;
  while (done < wanted) {
    const bool loops = is_looping_ && position_ <= loop.end && loop.start < loop.end;
    if (loops && position_ == loop.end) GALLEY_TRY(Seek(loop.start));
    const auto frames = static_cast<std::size_t>(
        std::min<std::uint64_t>(wanted - done, Count(loops ? loop.end : info_.end) - Count(position_)));
    if (frames == 0) break;
    GALLEY_ASSIGN(const std::size_t read,
                  reader_->Read(out.subspan(done * info_.channels, frames * info_.channels)));
    assert(read > 0 && read <= frames);
    position_ = FrameIndex{Count(position_) + read};
    done += read;
  }
  return done;
}

Status AudioDecoder::Seek(FrameIndex frame) {
  assert(reader_ != nullptr && "this decoder has been moved from");
  if (frame < info_.end) GALLEY_TRY(reader_->Seek(frame));
  position_ = std::min(frame, info_.end);
  return {};
}

}  // namespace galley
