// Reads the WAV files that the cook writes: 16- or 24-bit PCM, or IMA ADPCM.
#include "audio/frame_reader.h"
#include "base/byte_io.h"
#include "formats/audio/sound_layout.h"

namespace galley::audio {
namespace {

namespace layout = sound_layout;

class WavReader final : public FrameReader {
 public:
  explicit WavReader(AssetStream& stream) : stream_(stream) {}

  Status Open() {
    layout::ChunkHeader chunk;
    std::optional<std::uint32_t> stated_frames;
    for (data_ = layout::kFirstChunk;; data_ += std::uint64_t{chunk.size} + chunk.size % 2) {
      GALLEY_ASSIGN(chunk, ValueAt<layout::ChunkHeader>(data_));
      data_ += sizeof(chunk);
      if (!InBounds(data_, chunk.size, stream_.Size().bytes)) return DamagedSound();
      if (chunk.Is("data")) break;
      if (chunk.Is("fmt ")) {
        GALLEY_ASSIGN(format_, ValueAt<layout::WavFormat>(data_));
      } else if (chunk.Is("fact")) {
        GALLEY_ASSIGN(stated_frames, ValueAt<std::uint32_t>(data_));
      } else if (chunk.Is("smpl") && chunk.size >= sizeof(layout::Sampler)) {
        GALLEY_ASSIGN(const auto sampler, ValueAt<layout::Sampler>(data_));
        info_.loop = sampler.Loop();
      }
    }
    return TakeFormat(chunk.size, stated_frames);
  }

  AudioInfo Info() const override { return info_; }

  Result<std::size_t> Read(std::span<float> out) override {
    return info_.codec == AudioCodec::kAdpcm ? ReadAdpcm(out) : ReadPcm(out);
  }

  Status Seek(FrameIndex frame) override {
    position_ = layout::Count(frame);
    return {};
  }

 private:
  template <Plain T>
  Result<T> ValueAt(std::uint64_t offset) {
    std::array<std::uint8_t, sizeof(T)> bytes{};
    if (!InBounds(offset, bytes.size(), stream_.Size().bytes)) return DamagedSound();
    GALLEY_TRY(stream_.Read(offset, bytes));
    return LoadAt<T>(bytes, 0);
  }

  Status TakeFormat(std::uint32_t data_size, std::optional<std::uint32_t> stated_frames) {
    const bool is_adpcm = format_.tag == layout::kImaAdpcmTag;
    const unsigned channels = format_.channels;
    const bool is_known = is_adpcm
                              ? format_.bits == 4 && format_.block_size == channels * layout::kAdpcmBlockBytes
                              : (format_.tag == layout::kPcmTag || format_.tag == layout::kExtensibleTag) &&
                                    (format_.bits == 16 || format_.bits == 24) &&
                                    format_.block_size == channels * format_.bits / 8;
    if (!is_known || channels == 0 || format_.sample_rate == 0)
      return Unsupported("this WAV file is not one that galley cooked");
    const std::uint64_t held =
        std::uint64_t{data_size} / format_.block_size * (is_adpcm ? layout::kAdpcmBlockFrames : 1);
    if (is_adpcm && stated_frames > held) return DamagedSound();
    info_ = {is_adpcm ? AudioCodec::kAdpcm : AudioCodec::kPcm, format_.sample_rate, channels,
             FrameIndex{is_adpcm && stated_frames ? *stated_frames : held}, info_.loop};
    bytes_.resize(is_adpcm ? format_.block_size : std::max(16384U, unsigned{format_.block_size}));
    block_.resize(is_adpcm ? channels * layout::kAdpcmBlockFrames : 0);
    return {};
  }

  Result<std::size_t> ReadPcm(std::span<float> out) {
    const std::size_t frames = std::min(out.size() / info_.channels, bytes_.size() / format_.block_size);
    GALLEY_TRY(stream_.Read(data_ + position_ * format_.block_size,
                            std::span(bytes_).first(frames * format_.block_size)));
    const std::size_t size = format_.bits / 8U;
    for (std::size_t i = 0; i < frames * info_.channels; ++i) {
      const int low = size == 3 ? bytes_[3 * i] : 0;
      out[i] = static_cast<float>(LoadAt<std::int16_t>(bytes_, size * (i + 1) - 2) * 256 + low) * 0x1p-23F;
    }
    position_ += frames;
    return frames;
  }

  Result<std::size_t> ReadAdpcm(std::span<float> out) {
    const std::uint64_t block = position_ / layout::kAdpcmBlockFrames;
    if (held_block_ != block) {
      held_block_.reset();
      GALLEY_TRY(stream_.Read(data_ + block * format_.block_size, bytes_));
      for (std::size_t channel = 0; channel < info_.channels; ++channel) DecodeBlock(channel);
      held_block_ = block;
    }
    const std::span<const float> rest =
        std::span(block_).subspan(position_ % layout::kAdpcmBlockFrames * info_.channels);
    const std::size_t samples = std::min(rest.size(), out.size());
    std::copy_n(rest.begin(), samples, out.begin());
    position_ += samples / info_.channels;
    return samples / info_.channels;
  }

  void DecodeBlock(std::size_t channel) {
    layout::AdpcmState state{LoadAt<std::int16_t>(bytes_, 4 * channel),
                             std::min<int>(bytes_[4 * channel + 2], layout::kLastAdpcmStep)};
    block_[channel] = static_cast<float>(state.sample) * 0x1p-15F;
    for (std::size_t code = 0; code + 1 < layout::kAdpcmBlockFrames; ++code) {
      state = state.After(bytes_[layout::AdpcmByteOf(code, channel, info_.channels)] >> (code % 2 * 4) & 15);
      block_[(code + 1) * info_.channels + channel] = static_cast<float>(state.sample) * 0x1p-15F;
    }
  }

  AssetStream& stream_;
  layout::WavFormat format_;
  AudioInfo info_;
  std::uint64_t data_ = 0;
  std::uint64_t position_ = 0;
  Bytes bytes_;
  std::vector<float> block_;
  std::optional<std::uint64_t> held_block_;
};

}  // namespace

Result<std::unique_ptr<FrameReader>> OpenWav(AssetStream& stream) {
  auto reader = std::make_unique<WavReader>(stream);
  GALLEY_TRY(reader->Open());
  return reader;
}

}  // namespace galley::audio
