// The services that a game may supply to an AssetManager through RuntimeOptions. The game owns each of them.
// Each must outlive the manager, and none may call the manager.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "galley/asset_id.h"
#include "galley/result.h"
#include "galley/sliced_bytes.h"

namespace galley {

/// Supplies the memory for assets, for read buffers and for the manager's tables. It is called on any thread,
/// and on several at once.
class Allocator {
 public:
  virtual ~Allocator() = default;

  /// Returns a block that is aligned to 16 bytes, or null if there is no memory. Null fails the asset that
  /// needed the block.
  virtual void* Allocate(std::size_t size) = 0;

  /// Frees a block. `size` is the size that it was allocated with.
  virtual void Free(void* block, std::size_t size) = 0;
};

/// Runs the manager's CPU work on the game's own threads: checksums, decompression and `Uploader::Prepare`.
/// The manager's threads read the assets, and no job waits for another job.
class JobSystem {
 public:
  virtual ~JobSystem() = default;

  /// Must arrange for `job(context)` to be called once, soon, on any thread. It is itself called on any
  /// thread.
  virtual void Submit(void (*job)(void* context), void* context) = 0;
};

/// Identifies what an uploader made of an asset. The uploader chooses the value, such as an index or a
/// pointer.
enum class UploadId : std::uint64_t { kNone };

/// The asset that `Uploader::Prepare` is to prepare.
struct UploadSource {
  AssetId id;
  std::string_view name;  ///< `name` and `kind` are valid only during the call.
  std::string_view kind;
  SlicedBytes bytes;  ///< These stay valid until the upload is done or destroyed.

  /// The upload of the same version of the asset at another level of detail, if there is one. The uploader
  /// may copy mips from it instead of sending them again. It stays valid until the new upload is done or
  /// destroyed.
  UploadId previous = UploadId::kNone;
};

struct UploadProgress {
  ByteSize sent;         ///< The number of bytes that this call sent.
  bool is_done = false;  ///< True once the GPU has the whole asset, so that a frame may use it.
};

/// Takes assets from memory to the GPU. An asset becomes ready only once its upload is done. Each reload, and
/// each gain or loss of detail, makes a new upload, which replaces the old one when it is done.
class Uploader {
 public:
  virtual ~Uploader() = default;

  /// Starts an upload. It is called on the threads that load assets, several at once, so slow work such as
  /// decoding belongs here. Return `UploadId::kNone` if the asset has nothing to upload. An error fails the
  /// asset.
  virtual Result<UploadId> Prepare(const UploadSource& source) = 0;

  /// Sends at most `budget` more bytes of an upload. The budget may be zero. It is called on the game's
  /// thread, each frame until it reports that the upload is done.
  virtual Result<UploadProgress> Upload(UploadId upload, ByteSize budget) = 0;

  /// Frees an upload. It is called on the game's thread, once no frame in flight can use the upload. If the
  /// request was cancelled, the upload may be unfinished.
  virtual void Destroy(UploadId upload) = 0;
};

}  // namespace galley
