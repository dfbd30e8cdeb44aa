#include "platform/stream_channel.h"

#include <algorithm>

#include "base/byte_io.h"

namespace galley {

bool StreamChannel::Send(ByteSpan message) {
  const std::uint64_t size = message.size();
  return SendAll(BytesOf(std::span(&size, 1))) && SendAll(message);
}

std::optional<Bytes> StreamChannel::Receive() {
  Bytes message(sizeof(std::uint64_t));
  if (!ReceiveAll(message)) return std::nullopt;
  const auto size = LoadAt<std::uint64_t>(message, 0);
  // It grows as bytes arrive, so that a garbled size cannot ask for more memory than was sent.
  message.clear();
  while (message.size() < size) {
    const std::size_t filled = message.size();
    message.resize(std::min<std::uint64_t>(size, 2 * filled + Mebibytes(4).bytes));
    if (!ReceiveAll(std::span(message).subspan(filled))) return std::nullopt;
  }
  return message;
}

}  // namespace galley
