// Child processes that exchange whole messages with their parent.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "galley/bytes.h"
#include "galley/result.h"
#include "platform/disk_path.h"

namespace galley {

/// One end of a connection. For one thread at a time.
class Channel {
 public:
  virtual ~Channel() = default;

  /// False once the other end has gone.
  virtual bool Send(ByteSpan message) = 0;

  /// Whether a message has begun to arrive, or the other end has gone, within `timeout`.
  virtual bool Poll(std::chrono::milliseconds timeout) = 0;

  /// Waits for a whole message. Nothing once the other end has gone.
  virtual std::optional<Bytes> Receive() = 0;
};

struct ProcessEnd {
  enum class Cause : std::uint8_t {
    kExited,
    kCrashed,  ///< By a fault of its own.
    kKilled,   ///< From outside.
  };
  Cause cause = Cause::kExited;
  std::string description;  ///< Such as "exit code 3" or "Segmentation fault".
  std::optional<int> exit_code;
};

/// Killed when the object goes, with any process that it started.
class ChildProcess {
 public:
  virtual ~ChildProcess() = default;

  /// The child's own output is discarded. It dies with the thread that started it, or on Windows with this
  /// process.
  static Result<std::unique_ptr<ChildProcess>> Start(const DiskPath& program,
                                                     const std::vector<std::string>& arguments);

  virtual Channel& GetChannel() = 0;

  /// Call once the channel has closed.
  virtual ProcessEnd WaitForEnd() = 0;
};

/// In a child: its end of the connection, or null if it was started some other way.
std::unique_ptr<Channel> ConnectToParent();

/// Makes this process's allocations fail past `limit`.
void LimitOwnMemory(ByteSize limit);

/// Sets an environment variable for the libraries in this process. Call it before starting any thread.
void SetOwnVariable(const char* name, const char* value);

}  // namespace galley
