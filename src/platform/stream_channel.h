#pragma once

#include "platform/process.h"

namespace galley {

/// Messages over a stream of bytes: each is its size in eight bytes, then itself.
class StreamChannel : public Channel {
 public:
  bool Send(ByteSpan message) final;
  std::optional<Bytes> Receive() final;

 private:
  // Each is false once the other end has gone.
  virtual bool SendAll(ByteSpan bytes) = 0;
  virtual bool ReceiveAll(std::span<std::uint8_t> bytes) = 0;
};

}  // namespace galley
