// What a game may supply to the AssetManager. Each must outlive the manager, and none may call it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "galley/asset_id.h"
#include "galley/result.h"
#include "galley/sliced_bytes.h"

namespace galley {

/// Gives the memory of assets, of read buffers and of the manager's tables. Called on any thread.
class Allocator {
 public:
  virtual ~Allocator() = default;

  /// Aligned to 16. Null if there is no memory, which fails the asset.
  virtual void* Allocate(std::size_t size) = 0;
  virtual void Free(void* block, std::size_t size) = 0;
};

/// Runs checksums, decompression and `Uploader::Prepare`. No job waits for the disk, or for another.
class JobSystem {
 public:
  virtual ~JobSystem() = default;

  /// Must call `job(context)` once, soon, on any thread.
  virtual void Submit(void (*job)(void* context), void* context) = 0;
};

/// Whatever an uploader makes of an asset: an index, or a pointer.
enum class UploadId : std::uint64_t { kNone };

struct UploadSource {
  AssetId id;
  std::string_view name;  ///< This and `kind` last for the call.
  std::string_view kind;
  SlicedBytes bytes;  ///< They last until the upload is done or destroyed.

  /// The same version at another level of detail, whose mips may be copied. It lasts until the new one is
  /// done or destroyed.
  UploadId previous = UploadId::kNone;
};

struct UploadProgress {
  ByteSize sent;
  bool is_done = false;  ///< The GPU has it all, so a frame may use it.
};

/// Takes assets from memory to the GPU. An asset is ready only once its upload is done. Each reload, and each
/// gain or loss of detail, makes a new upload that then replaces the old.
class Uploader {
 public:
  virtual ~Uploader() = default;

  /// On workers, several at once: the place to decode. `UploadId::kNone` if this kind has nothing to upload.
  virtual Result<UploadId> Prepare(const UploadSource& source) = 0;

  /// On the game's thread, each frame until it is done. Sends at most `budget`, which may be nothing.
  virtual Result<UploadProgress> Upload(UploadId upload, ByteSize budget) = 0;

  /// On the game's thread, once no frame in flight can use it. One that was cancelled may not be done.
  virtual void Destroy(UploadId upload) = 0;
};

}  // namespace galley
