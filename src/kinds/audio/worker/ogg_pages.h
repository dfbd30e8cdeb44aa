#pragma once

#include <ogg/ogg.h>

#include "kinds/audio/sound.h"

namespace galley::audio {

/// Puts the packets of one stream into Ogg's pages.
class OggPages {
 public:
  /// `write` must outlive this object.
  explicit OggPages(const WriteBytes& write);
  OggPages(const OggPages&) = delete;
  OggPages& operator=(const OggPages&) = delete;
  ~OggPages() { ogg_stream_clear(&stream_); }

  /// Writes the headers, and ends their page, since the samples must start on a new one.
  Status AddHeaders(std::span<const Bytes> headers);

  /// `position` is the number of frames that a decoder has given once it has this packet. The stream ends
  /// with the first packet that reaches `end`, and its frames past that are cut off.
  Status Add(ByteSpan packet, std::int64_t position, std::int64_t end);

 private:
  Status Put(ByteSpan packet, std::int64_t position, bool is_last);
  Status WritePages(int (*next)(ogg_stream_state*, ogg_page*));

  const WriteBytes& write_;
  ogg_stream_state stream_{};
};

/// Describes `bytes` for the libraries, which do not change a packet that they are given.
inline ogg_packet OggPacketOf(ByteSpan bytes) {
  return {const_cast<std::uint8_t*>(bytes.data()), static_cast<long>(bytes.size()), 0, 0, -1, 0};
}

}  // namespace galley::audio
