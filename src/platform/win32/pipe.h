#pragma once

#include <optional>
#include <span>

#include "galley/bytes.h"
#include "platform/win32/handle.h"

namespace galley::win32 {

/// One end of a pipe that can be read with a time limit, which an anonymous one cannot. One thread at a time.
class Pipe {
 public:
  /// What the other end is for.
  enum class Use : std::uint8_t {
    kChannel,  ///< Another Pipe.
    kOutput,   ///< Any program's standard output.
  };

  struct Ends;

  /// On failure, nothing, and the reason in GetLastError.
  static std::optional<Ends> Make(Use use);

  /// Takes over `handle` if it is the other end of a Use::kChannel.
  static std::optional<Pipe> Adopt(HANDLE handle);

  /// How many bytes came within `milliseconds`. Nothing once the other end has gone.
  std::optional<std::size_t> ReadSome(std::span<std::uint8_t> into, DWORD milliseconds);

  bool WriteAll(ByteSpan bytes);

 private:
  explicit Pipe(Handle end) : end_(std::move(end)), done_(MakeEvent()) {}

  Handle end_;
  Handle done_;
};

struct Pipe::Ends {
  Pipe ours;
  Handle theirs;  ///< A child can inherit it.
};

}  // namespace galley::win32
