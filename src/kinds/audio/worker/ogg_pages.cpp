#include "kinds/audio/worker/ogg_pages.h"

#include "base/try.h"

namespace galley::audio {

OggPages::OggPages(const WriteBytes& write) : write_(write) {
  // Other encoders choose a stream's serial number at random.
  constexpr int kSerialNumber = 0x67616c79;
  ogg_stream_init(&stream_, kSerialNumber);
}

Status OggPages::AddHeaders(std::span<const Bytes> headers) {
  for (const Bytes& header : headers) GALLEY_TRY(Put(header, 0, false));
  return WritePages(ogg_stream_flush);
}

Status OggPages::Add(ByteSpan packet, std::int64_t position, std::int64_t end) {
  assert(stream_.e_o_s == 0 && "the stream has ended");
  GALLEY_TRY(Put(packet, std::min(position, end), position >= end));
  return WritePages(ogg_stream_pageout);
}

Status OggPages::Put(ByteSpan packet, std::int64_t position, bool is_last) {
  ogg_packet wrapped = OggPacketOf(packet);
  wrapped.e_o_s = is_last ? 1 : 0;
  wrapped.granulepos = position;
  if (ogg_stream_packetin(&stream_, &wrapped) == 0) return {};
  return Error{ErrorCode::kSystem, "there is not enough memory to encode it"};
}

Status OggPages::WritePages(int (*next)(ogg_stream_state*, ogg_page*)) {
  for (ogg_page page; next(&stream_, &page) != 0;) {
    GALLEY_TRY(write_({page.header, static_cast<std::size_t>(page.header_len)}));
    GALLEY_TRY(write_({page.body, static_cast<std::size_t>(page.body_len)}));
  }
  return {};
}

}  // namespace galley::audio
