// Writes Ogg Opus, as RFC 7845 defines it. A decoder skips the number of frames that the header gives. Those
// are the codec's delay, and before a loop that starts with the sound they are also the loop's last frames,
// so that the codec is already running when it reaches frame 0.
#include <opus_multistream.h>

#include "base/byte_io.h"
#include "kinds/audio/worker/ogg_pages.h"
#include "kinds/audio/worker/ogg_writers.h"
#include "kinds/audio/worker/seam.h"

namespace galley::audio {
namespace {

constexpr int kOpusPacketFrames = 960;

/// This is long enough for the encoder's high-pass filter to settle.
constexpr std::int64_t kOpusLeadInFrames = 15 * kOpusPacketFrames;

/// libopus keeps all the state of an encoder or a decoder in one block, which a copy can save and restore.
/// The block is aligned as `new` aligns any.
using OpusState = Bytes;

OpusState AllocateOpusState(opus_int32 size) {
  return OpusState(static_cast<std::size_t>(std::max(size, 0)));
}

/// Packets are numbered from 0, and each holds kOpusPacketFrames frames.
class OpusWriter {
 public:
  OpusWriter(const Sound& sound, JobContext& context, const WriteBytes& write)
      : sound_(sound),
        context_(context),
        pages_(write),
        lead_in_(sound.WrapsAtStart() ? kOpusLeadInFrames : 0) {}

  Status Write(double quality) {
    GALLEY_TRY(Begin(quality));
    const std::int64_t count = (Skipped() + sound_.frames + kOpusPacketFrames - 1) / kOpusPacketFrames;
    if (!sound_.loop) return WritePackets(0, count, nullptr);

    Seam seam(sound_, *sound_.loop);
    const std::int64_t loop_end = Signed(sound_.loop->end);
    const std::int64_t first_bumped =
        std::max<std::int64_t>(loop_end - Seam::kBumpReach + lead_in_, 0) / kOpusPacketFrames;
    const std::int64_t end_bumped =
        std::min(count, (loop_end + Seam::kBumpReach + Skipped()) / kOpusPacketFrames + 1);
    GALLEY_TRY(WritePackets(0, first_bumped, &seam));
    GALLEY_TRY(WriteMendedPackets(first_bumped, end_bumped, seam));
    return WritePackets(end_bumped, count, nullptr);
  }

 private:
  OpusMSEncoder* Encoder() { return reinterpret_cast<OpusMSEncoder*>(encoder_.data()); }
  OpusMSDecoder* Decoder() { return reinterpret_cast<OpusMSDecoder*>(decoder_.data()); }
  std::int64_t Skipped() const { return lead_in_ + delay_; }

  /// The first frame that the encoder takes for a packet.
  std::int64_t FrameOf(std::int64_t packet) const { return packet * kOpusPacketFrames - lead_in_; }

  Status Begin(double quality) {
    const auto channels = static_cast<int>(sound_.channels);
    const int family = channels > 2 ? 1 : 0;
    int streams = 0;
    int pairs = 0;
    Bytes mapping(sound_.channels);
    encoder_ = AllocateOpusState(opus_multistream_surround_encoder_get_size(channels, family));
    if (encoder_.empty() ||
        opus_multistream_surround_encoder_init(Encoder(), sound_layout::kOpusRate, channels, family, &streams,
                                               &pairs, mapping.data(), OPUS_APPLICATION_AUDIO) != OPUS_OK)
      return CannotEncode(sound_, "Opus");
    opus_multistream_encoder_ctl(Encoder(), OPUS_SET_BITRATE_REQUEST,
                                 channels * static_cast<int>(16000 + 80000 * quality));
    opus_multistream_encoder_ctl(Encoder(), OPUS_GET_LOOKAHEAD_REQUEST, &delay_);
    decoder_ = AllocateOpusState(opus_multistream_decoder_get_size(streams, pairs));
    if (opus_multistream_decoder_init(Decoder(), sound_layout::kOpusRate, channels, streams, pairs,
                                      mapping.data()) != OPUS_OK)
      return CannotEncode(sound_, "Opus");

    ByteWriter head;
    head.Append(AsBytes("OpusHead\1"));
    head.Write(static_cast<std::uint8_t>(channels));
    head.Write(static_cast<std::uint16_t>(Skipped()));
    head.Write(sound_layout::kOpusRate);
    head.Write(std::int16_t{0});  // The gain.
    head.Write(static_cast<std::uint8_t>(family));
    if (family != 0) {
      head.Write(std::array{static_cast<std::uint8_t>(streams), static_cast<std::uint8_t>(pairs)});
      head.Append(mapping);
    }
    return pages_.AddHeaders(std::array{head.Take(), CommentHeader()});
  }

  Bytes CommentHeader() const {
    ByteWriter header;
    const auto write_text = [&](std::string_view text) {
      header.Write(static_cast<std::uint32_t>(text.size()));
      header.Append(AsBytes(text));
    };
    const std::vector<std::string> comments = sound_layout::CommentsOf(sound_.loop);
    header.Append(AsBytes("OpusTags"));
    write_text(opus_get_version_string());
    header.Write(static_cast<std::uint32_t>(comments.size()));
    for (const std::string& comment : comments) write_text(comment);
    return header.Take();
  }

  /// Encodes a clip of whole packets. If there is a seam, it hears what they decode to.
  Result<std::vector<Bytes>> Encode(const Clip& clip, Seam* seam) {
    constexpr std::size_t kMostBytesOfChannel = 1500;
    const std::size_t channels = sound_.channels;
    std::vector<Bytes> packets;
    Bytes encoded(kMostBytesOfChannel * channels);
    std::vector<float> in_ogg_order(kOpusPacketFrames * channels);
    for (std::int64_t first = clip.first; first < clip.end; first += kOpusPacketFrames) {
      const auto wav_index = [&](std::size_t i) {
        return i - i % channels + sound_layout::WavChannelOf(i % channels, channels);
      };
      const std::span<const float> samples = clip.Frames(first, first + kOpusPacketFrames);
      for (std::size_t i = 0; i < samples.size(); ++i) in_ogg_order[i] = samples[wav_index(i)];
      const int size = opus_multistream_encode_float(Encoder(), in_ogg_order.data(), kOpusPacketFrames,
                                                     encoded.data(), static_cast<opus_int32>(encoded.size()));
      if (size <= 0) return CannotEncode(sound_, "Opus");
      packets.emplace_back(encoded.begin(), encoded.begin() + size);
      if (seam == nullptr) continue;

      if (opus_multistream_decode_float(Decoder(), encoded.data(), size, in_ogg_order.data(),
                                        kOpusPacketFrames, 0) != kOpusPacketFrames)
        return CannotEncode(sound_, "Opus");
      Clip decoded(first - delay_, first - delay_ + kOpusPacketFrames, sound_.channels);
      for (std::size_t i = 0; i < in_ogg_order.size(); ++i) decoded.samples[wav_index(i)] = in_ogg_order[i];
      seam->Hear(decoded);
    }
    return packets;
  }

  Status AddPackets(std::int64_t number, const std::vector<Bytes>& packets) {
    for (const Bytes& packet : packets)
      GALLEY_TRY(pages_.Add(packet, ++number * kOpusPacketFrames, Skipped() + sound_.frames));
    return {};
  }

  Status WritePackets(std::int64_t first, std::int64_t end, Seam* seam) {
    const std::int64_t batch = std::max(16U / sound_.channels, 2U) * kRunFrames / kOpusPacketFrames;
    for (; first < end; first += batch) {
      context_.SetProgress(static_cast<float>(first * kOpusPacketFrames) /
                           static_cast<float>(Skipped() + sound_.frames));
      GALLEY_ASSIGN(const Clip clip,
                    ReadClip(sound_, FrameOf(first), FrameOf(std::min(end, first + batch)), &context_));
      GALLEY_ASSIGN(const std::vector<Bytes> packets, Encode(clip, seam));
      GALLEY_TRY(AddPackets(first, packets));
    }
    return {};
  }

  Status WriteMendedPackets(std::int64_t first, std::int64_t end, Seam& seam) {
    GALLEY_ASSIGN(const Clip around_end, ReadClip(sound_, FrameOf(first), FrameOf(end)));
    const OpusState encoder_before = encoder_;
    const OpusState decoder_before = decoder_;
    std::vector<Bytes> packets;
    const auto encode = [&]() -> Status {
      std::ranges::copy(encoder_before, encoder_.begin());
      std::ranges::copy(decoder_before, decoder_.begin());
      Clip clip = around_end;
      seam.AddBump(clip);
      GALLEY_ASSIGN(packets, Encode(clip, &seam));
      return {};
    };
    GALLEY_TRY(seam.Mend(encode, context_));
    return AddPackets(first, packets);
  }

  const Sound& sound_;
  JobContext& context_;
  OggPages pages_;
  std::int64_t lead_in_;
  opus_int32 delay_ = 0;
  OpusState encoder_;
  OpusState decoder_;
};

}  // namespace

Status WriteOpus(const Sound& sound, double quality, JobContext& context, const WriteBytes& write) {
  return OpusWriter(sound, context, write).Write(quality);
}

}  // namespace galley::audio
