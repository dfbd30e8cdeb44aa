// libvorbis, packet by packet. A packet holds one block, which is short or long and overlaps its neighbours.
// A decoder gives the frames between the middles of each two blocks, and frame 0 is the middle of the first.
#pragma once

#include <vorbis/vorbisenc.h>

#include <deque>

#include "kinds/audio/sound.h"

namespace galley::audio {

/// Says which of a block and its neighbours are long. That decides the shape of its window.
struct BlockShape {
  bool is_previous_long = false;
  bool is_long = false;
  bool is_next_long = false;
};

struct VorbisPacket {
  std::int64_t middle = 0;  ///< The frame at the middle of its block.
  BlockShape shape;
  Bytes bytes;
};

class VorbisEncoder {
 public:
  /// The encoder's first block will have its middle at the frame `first`.
  static Result<std::unique_ptr<VorbisEncoder>> Make(const Sound& sound, double quality, std::int64_t first);

  explicit VorbisEncoder(std::int64_t first) : middle_(first) { vorbis_info_init(&info_); }
  VorbisEncoder(const VorbisEncoder&) = delete;
  VorbisEncoder& operator=(const VorbisEncoder&) = delete;
  ~VorbisEncoder();

  std::vector<Bytes> Headers(std::optional<AudioLoop> loop);
  std::int64_t BlockSize(bool is_long) { return vorbis_info_blocksize(&info_, is_long ? 1 : 0); }

  /// Takes the next frames, and adds the packets that are then complete. No frames mean the end of the sound.
  void Encode(std::span<const float> samples, std::deque<VorbisPacket>& packets);

  /// Gives a packet of any encoder with the same settings new bytes, for the frames that `clip` has.
  void EncodeAgain(VorbisPacket& packet, const Clip& clip);

 private:
  vorbis_info info_{};
  vorbis_dsp_state state_{};
  vorbis_block block_{};
  std::int64_t middle_;
  bool has_begun_ = false;
};

class VorbisDecoder {
 public:
  explicit VorbisDecoder(std::span<const Bytes> headers);
  VorbisDecoder(const VorbisDecoder&) = delete;
  VorbisDecoder& operator=(const VorbisDecoder&) = delete;
  ~VorbisDecoder();

  /// Returns the frames between the middles of the first and the last of these consecutive packets.
  Result<Clip> Decode(std::span<const VorbisPacket> packets);

 private:
  vorbis_info info_{};
  vorbis_dsp_state state_{};
  vorbis_block block_{};
  bool is_ready_ = true;
};

}  // namespace galley::audio
