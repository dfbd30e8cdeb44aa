#include "kinds/audio/worker/vorbis_codec.h"

#include "kinds/audio/worker/ogg_pages.h"
#include "kinds/audio/worker/ogg_writers.h"

namespace galley::audio {
namespace {

/// Gives each of Ogg's channels its own plane.
void SplitIntoPlanes(std::span<const float> samples, std::span<float* const> planes) {
  const std::size_t channels = planes.size();
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const std::size_t from = sound_layout::WavChannelOf(channel, channels);
    for (std::size_t frame = 0; frame < samples.size() / channels; ++frame)
      planes[channel][frame] = samples[frame * channels + from];
  }
}

Bytes BytesOfPacket(const ogg_packet& packet) {
  return {packet.packet, packet.packet + packet.bytes};
}

}  // namespace

Result<std::unique_ptr<VorbisEncoder>> VorbisEncoder::Make(const Sound& sound, double quality,
                                                           std::int64_t first) {
  auto encoder = std::make_unique<VorbisEncoder>(first);
  vorbis_info* info = &encoder->info_;
  // The mode for 5.1 would cut all but the bass from the fourth channel.
  int couples = 0;
  if (vorbis_encode_setup_vbr(info, sound.channels, sound.sample_rate, static_cast<float>(quality)) == 0 &&
      (sound.channels != 6 || vorbis_encode_ctl(info, OV_ECTL_COUPLING_SET, &couples) == 0) &&
      vorbis_encode_setup_init(info) == 0 && vorbis_analysis_init(&encoder->state_, info) == 0 &&
      vorbis_block_init(&encoder->state_, &encoder->block_) == 0)
    return encoder;
  return CannotEncode(sound, "Vorbis");
}

VorbisEncoder::~VorbisEncoder() {
  vorbis_block_clear(&block_);
  vorbis_dsp_clear(&state_);
  vorbis_info_clear(&info_);
}

std::vector<Bytes> VorbisEncoder::Headers(std::optional<AudioLoop> loop) {
  vorbis_comment comments;
  vorbis_comment_init(&comments);
  for (const std::string& comment : sound_layout::CommentsOf(loop))
    vorbis_comment_add(&comments, comment.c_str());
  std::array<ogg_packet, 3> headers{};
  vorbis_analysis_headerout(&state_, &comments, headers.data(), &headers[1], &headers[2]);
  vorbis_comment_clear(&comments);
  return {BytesOfPacket(headers[0]), BytesOfPacket(headers[1]), BytesOfPacket(headers[2])};
}

void VorbisEncoder::Encode(std::span<const float> samples, std::deque<VorbisPacket>& packets) {
  const auto channels = static_cast<std::size_t>(info_.channels);
  const auto frames = static_cast<int>(samples.size() / channels);
  if (frames > 0) SplitIntoPlanes(samples, {vorbis_analysis_buffer(&state_, frames), channels});
  vorbis_analysis_wrote(&state_, frames);
  while (vorbis_analysis_blockout(&state_, &block_) == 1) {
    const BlockShape shape{block_.lW != 0, block_.W != 0, block_.nW != 0};
    if (std::exchange(has_begun_, true))
      middle_ += (BlockSize(shape.is_previous_long) + BlockSize(shape.is_long)) / 4;
    ogg_packet packet{};
    vorbis_analysis(&block_, &packet);
    packets.push_back({middle_, shape, BytesOfPacket(packet)});
  }
}

void VorbisEncoder::EncodeAgain(VorbisPacket& packet, const Clip& clip) {
  const std::int64_t size = BlockSize(packet.shape.is_long);
  std::vector<float> samples(static_cast<std::size_t>(size) * clip.channels);
  std::vector<float*> planes(clip.channels);
  for (std::size_t channel = 0; channel < planes.size(); ++channel)
    planes[channel] = &samples[channel * static_cast<std::size_t>(size)];
  SplitIntoPlanes(clip.Frames(packet.middle - size / 2, packet.middle + size / 2), planes);
  // The library analyses a block apart from the stream that it was cut from. These are the members that
  // vorbis_analysis_blockout would fill in.
  vorbis_block block{};
  vorbis_block_init(&state_, &block);
  block.pcm = planes.data();
  block.pcmend = static_cast<int>(size);
  block.lW = packet.shape.is_previous_long ? 1 : 0;
  block.W = packet.shape.is_long ? 1 : 0;
  block.nW = packet.shape.is_next_long ? 1 : 0;
  ogg_packet encoded{};
  vorbis_analysis(&block, &encoded);
  packet.bytes = BytesOfPacket(encoded);
  vorbis_block_clear(&block);
}

VorbisDecoder::VorbisDecoder(std::span<const Bytes> headers) {
  vorbis_info_init(&info_);
  vorbis_comment comments;
  vorbis_comment_init(&comments);
  for (const Bytes& header : headers) {
    ogg_packet packet = OggPacketOf(header);
    packet.b_o_s = &header == headers.data() ? 1 : 0;
    is_ready_ = is_ready_ && vorbis_synthesis_headerin(&info_, &comments, &packet) == 0;
  }
  vorbis_comment_clear(&comments);
  is_ready_ =
      is_ready_ && vorbis_synthesis_init(&state_, &info_) == 0 && vorbis_block_init(&state_, &block_) == 0;
}

VorbisDecoder::~VorbisDecoder() {
  vorbis_block_clear(&block_);
  vorbis_dsp_clear(&state_);
  vorbis_info_clear(&info_);
}

Result<Clip> VorbisDecoder::Decode(std::span<const VorbisPacket> packets) {
  const Error failure{ErrorCode::kSystem, "libvorbis cannot decode what it has encoded"};
  if (!is_ready_ || vorbis_synthesis_restart(&state_) != 0) return failure;
  Clip clip(packets.front().middle, packets.back().middle, static_cast<std::uint32_t>(info_.channels));
  std::int64_t next = clip.first;
  for (const VorbisPacket& packet : packets) {
    ogg_packet wrapped = OggPacketOf(packet.bytes);
    if (vorbis_synthesis(&block_, &wrapped) != 0 || vorbis_synthesis_blockin(&state_, &block_) != 0)
      return failure;
    float** planes = nullptr;
    const int frames = vorbis_synthesis_pcmout(&state_, &planes);
    if (next + frames != packet.middle) return failure;
    for (std::size_t channel = 0; channel < clip.channels; ++channel) {
      const std::size_t to = sound_layout::WavChannelOf(channel, clip.channels);
      for (int frame = 0; frame < frames; ++frame) clip.At(next + frame, to) = planes[channel][frame];
    }
    vorbis_synthesis_read(&state_, frames);
    next = packet.middle;
  }
  return clip;
}

}  // namespace galley::audio
