// Moves objects to and from one kind of place. It neither checks them nor tries again.
#pragma once

#include "platform/disk_path.h"
#include "remote/http/client.h"

namespace galley::remote {

struct Transfer {
  std::string path;
  std::shared_ptr<const Bytes> body;  ///< Null for a download.
  ByteSize limit;                     ///< A larger object counts as absent, and is not read.
  std::shared_ptr<std::atomic<std::uint64_t>> moved;
  std::shared_ptr<const std::atomic<bool>> is_cancelled;
};

struct TransferOutcome {
  enum class Type : std::uint8_t {
    kDone,
    kAbsent,
    kPassingFault,  ///< Trying again may work.
    kLastingFault,
    kBadAnswer,  ///< As a passing fault, but perhaps of this object alone: a server may find one damaged.
    kTooLarge,   ///< This upload alone is refused.
  };

  Type type = Type::kDone;
  Bytes bytes;
  std::string why;  ///< What the cache does, such as "is full".
  std::string help;
};

class Transport {
 public:
  using Done = std::function<void(TransferOutcome)>;

  virtual ~Transport() = default;

  /// Never waits. `done` is called on any thread, perhaps after the transport has gone, or never.
  virtual void Start(Transfer transfer, Done done) = 0;
};

/// Unless it `may_be_new`, a folder that is not there is a fault.
std::unique_ptr<Transport> MakeFolderTransport(DiskPath folder, bool may_be_new);

/// `secrets` names the variables to check when it refuses.
std::unique_ptr<Transport> MakeHttpTransport(std::string url, HttpAccess access, std::string secrets);

}  // namespace galley::remote
