// A Vorbis packet depends on its neighbours only through the shape of its window. So a long sound is encoded
// in overlapping stretches, at once, and these are joined where two have cut the same block.
#include <vorbis/vorbisenc.h>

#include <atomic>
#include <deque>

#include "kinds/audio/worker/ogg_writers.h"

namespace galley::audio {
namespace {

constexpr std::size_t kStretchFrames = 1U << 20U;
constexpr std::size_t kOverlapFrames = 1U << 16U;

/// Until an encoder no longer hears that it began in the middle.
constexpr std::size_t kSettlingFrames = 1U << 14U;

struct VorbisPacket {
  std::size_t middle = 0;  ///< The frame at the middle of its block, which is also its granule position.
  long shape = 0;          ///< Which of its block and the next are long.
  Bytes bytes;
};

class VorbisEncoder {
 public:
  VorbisEncoder(const Sound& sound, std::size_t first) : sound_(sound), first_(first), next_(first) {
    vorbis_info_init(&info_);
  }
  VorbisEncoder(const VorbisEncoder&) = delete;
  VorbisEncoder& operator=(const VorbisEncoder&) = delete;
  ~VorbisEncoder() {
    vorbis_block_clear(&block_);
    vorbis_dsp_clear(&state_);
    vorbis_info_clear(&info_);
  }

  bool Begin(double quality) {
    // The mode for 5.1 would cut all but the bass from the fourth channel.
    int couples = 0;
    return vorbis_encode_setup_vbr(&info_, sound_.channels, sound_.sample_rate,
                                   static_cast<float>(quality)) == 0 &&
           (sound_.channels != 6 || vorbis_encode_ctl(&info_, OV_ECTL_COUPLING_SET, &couples) == 0) &&
           vorbis_encode_setup_init(&info_) == 0 && vorbis_analysis_init(&state_, &info_) == 0 &&
           vorbis_block_init(&state_, &block_) == 0;
  }

  void AddHeaders(ogg_stream_state& stream) {
    vorbis_comment comments;
    vorbis_comment_init(&comments);
    for (const std::string& comment : sound_layout::CommentsOf(sound_.loop))
      vorbis_comment_add(&comments, comment.c_str());
    std::array<ogg_packet, 3> headers{};
    vorbis_analysis_headerout(&state_, &comments, headers.data(), &headers[1], &headers[2]);
    for (ogg_packet& header : headers) ogg_stream_packetin(&stream, &header);
    vorbis_comment_clear(&comments);
  }

  /// Takes in the next run of frames.
  void Advance() {
    const std::size_t count = std::min(kEncodedAtOnce, sound_.Frames() - next_);
    float** planes = vorbis_analysis_buffer(&state_, static_cast<int>(count));
    for (std::size_t channel = 0; channel < sound_.channels; ++channel) {
      const std::size_t from = next_ * sound_.channels + sound_layout::WavChannelOf(channel, sound_.channels);
      for (std::size_t frame = 0; frame < count; ++frame)
        planes[channel][frame] = sound_.samples[from + frame * sound_.channels];
    }
    next_ += count;
    Encode(count);
    if (HasEnded()) Encode(0);
  }

  std::size_t NextFrame() const { return next_; }
  bool HasEnded() const { return next_ == sound_.Frames(); }

  /// Drops the packets that come before `other`, and says whether the next one can follow it.
  bool SkipTo(const VorbisPacket& other) {
    while (!packets.empty() && packets.front().middle < other.middle) packets.pop_front();
    if (packets.size() < 2 || other.middle < first_ + kSettlingFrames ||
        packets.front().middle != other.middle || packets.front().shape != other.shape)
      return false;
    packets.pop_front();
    return true;
  }

  std::deque<VorbisPacket> packets;

 private:
  void Encode(std::size_t count) {
    vorbis_analysis_wrote(&state_, static_cast<int>(count));
    while (vorbis_analysis_blockout(&state_, &block_) == 1) {
      vorbis_analysis(&block_, nullptr);
      vorbis_bitrate_addblock(&block_);
      for (ogg_packet packet; vorbis_bitrate_flushpacket(&state_, &packet) == 1;)
        packets.push_back({first_ + static_cast<std::size_t>(packet.granulepos), 2 * block_.W + block_.nW,
                           Bytes(packet.packet, packet.packet + packet.bytes)});
    }
  }

  const Sound& sound_;
  std::size_t first_;
  std::size_t next_;
  vorbis_info info_{};
  vorbis_dsp_state state_{};
  vorbis_block block_{};
};

void TakePages(ogg_stream_state& stream, int (*next)(ogg_stream_state*, ogg_page*), Bytes& file) {
  for (ogg_page page; next(&stream, &page) != 0;) {
    file.insert(file.end(), page.header, page.header + page.header_len);
    file.insert(file.end(), page.body, page.body + page.body_len);
  }
}

/// Where no block is alike, the earlier encoder carries on.
Bytes Join(std::deque<VorbisEncoder>& encoders, std::size_t frames, JobContext& context) {
  ogg_stream_state stream{};
  ogg_stream_init(&stream, kSerialNumber);
  Bytes file;
  encoders.front().AddHeaders(stream);
  TakePages(stream, ogg_stream_flush, file);
  for (std::size_t current = 0; !encoders[current].packets.empty() || !encoders[current].HasEnded();) {
    VorbisEncoder& encoder = encoders[current];
    if (encoder.packets.empty()) {
      encoder.Advance();
      if (encoder.NextFrame() % kFramesInReport == 0)
        context.SetProgress(0.9F +
                            0.1F * static_cast<float>(encoder.NextFrame()) / static_cast<float>(frames));
      continue;
    }
    VorbisPacket packet = std::move(encoder.packets.front());
    encoder.packets.pop_front();
    const bool is_last = encoder.HasEnded() && encoder.packets.empty();
    ogg_packet wrapped{packet.bytes.data(), static_cast<long>(packet.bytes.size()),  0,
                       is_last ? 1 : 0,     static_cast<ogg_int64_t>(packet.middle), 0};
    ogg_stream_packetin(&stream, &wrapped);
    TakePages(stream, ogg_stream_pageout, file);
    const std::size_t later = std::min(packet.middle / kStretchFrames, encoders.size() - 1);
    if (later > current && !encoder.HasEnded() && encoders[later].SkipTo(packet)) current = later;
  }
  ogg_stream_clear(&stream);
  return file;
}

}  // namespace

Result<Bytes> WriteVorbis(const Sound& sound, double quality, JobContext& context) {
  std::deque<VorbisEncoder> encoders;
  do {
    if (!encoders.emplace_back(sound, encoders.size() * kStretchFrames).Begin(quality))
      return CannotEncode(sound, "Vorbis");
  } while (encoders.size() * kStretchFrames + 2 * kOverlapFrames < sound.Frames());
  std::atomic<std::size_t> done = 0;
  context.ParallelFor(encoders.size(), [&](std::size_t i) {
    VorbisEncoder& encoder = encoders[i];
    while (!encoder.HasEnded() && encoder.NextFrame() < (i + 1) * kStretchFrames + kOverlapFrames)
      encoder.Advance();
    context.SetProgress(0.9F * static_cast<float>(++done) / static_cast<float>(encoders.size()));
  });
  return Join(encoders, sound.Frames(), context);
}

}  // namespace galley::audio
