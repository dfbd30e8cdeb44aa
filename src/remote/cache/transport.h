// Moves objects to and from one kind of place. It neither checks them nor tries again.
#pragma once

#include "platform/disk_path.h"
#include "remote/http/client.h"

namespace galley::remote {

struct Transfer {
  enum class Type : std::uint8_t {
    kDownload,
    kUpload,
    kProbe,  ///< Finds out whether the object is there, without downloading all of it.
  };

  Type type = Type::kDownload;
  std::string path;
  std::shared_ptr<const Bytes> body;  ///< Null unless this is an upload.
  ByteSize limit;                     ///< A download counts a larger object as absent, and does not read it.
  std::shared_ptr<std::atomic<std::uint64_t>> moved;  ///< Counts the bytes that travel. May be null.
  std::shared_ptr<const std::atomic<bool>> is_cancelled;
};

struct TransferOutcome {
  enum class Type : std::uint8_t {
    kDone,
    kAbsent,
    kTooLarge,      ///< This upload alone is refused.
    kUnreachable,   ///< No answer came, because the network or the share failed.
    kServerFault,   ///< The server failed, perhaps on this object alone: it may have found it damaged.
    kThrottled,     ///< The server asks for fewer requests.
    kLastingFault,  ///< Every request will fail until someone corrects a setting or the server.
  };

  Type type = Type::kDone;
  Bytes bytes;
  std::string why;  ///< What the cache does, such as "is full".
  std::string help;
  std::chrono::milliseconds retry_after{};  ///< How long the server asks us to wait. Zero if it does not say.

  /// True for a fault that may be over when the request is sent again.
  bool MayPass() const {
    return type == Type::kUnreachable || type == Type::kServerFault || type == Type::kThrottled;
  }
  bool IsFault() const { return MayPass() || type == Type::kLastingFault; }
};

class Transport {
 public:
  using Done = std::function<void(TransferOutcome)>;

  virtual ~Transport() = default;

  /// The URL or the folder that holds the objects, which tells one cache from another. It has no secret.
  virtual std::string Location() const = 0;

  /// Any thread may call this, and it never waits. `done` is called on any thread, perhaps after the
  /// transport has gone, or never.
  virtual void Start(Transfer transfer, Done done) = 0;
};

/// What the user was meant to set for an HTTP cache, so that a refusal can say what to correct.
struct AccessHints {
  std::string secrets;  ///< Names the variables to check when the server denies access.
  std::string region;   ///< The region that S3 requests are made for. Empty for any other server.
};

/// Unless it `may_be_new`, a folder that is not there is a fault.
std::unique_ptr<Transport> MakeFolderTransport(DiskPath folder, bool may_be_new);

std::unique_ptr<Transport> MakeHttpTransport(std::string url, HttpAccess access, AccessHints hints);

}  // namespace galley::remote
