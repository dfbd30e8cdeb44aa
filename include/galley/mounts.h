// What `AssetManager` mounts, and what it says about its mounts. The manual is docs/runtime.md.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "galley/asset_id.h"
#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

/// Names one call of `AssetManager::Mount`. A manager never gives out an id twice.
enum class MountId : std::uint32_t { kNone };

/// The outcome of `AssetManager::Mount`, which is also an ordinary Status.
struct [[nodiscard]] MountResult : Status {
  MountResult(Status status = {}, MountId mounted = MountId::kNone)  // NOLINT(google-explicit-constructor)
      : Status(std::move(status)), id(mounted) {}
  MountResult(Error error) : Status(std::move(error)) {}  // NOLINT(google-explicit-constructor)

  /// Give this to `AssetManager::Unmount`. It is set after an error too, if any file was mounted.
  MountId id = MountId::kNone;
};

struct MountInfo {
  MountId id = MountId::kNone;
  std::string path;  ///< The path or the name that `Mount` was given.
};

/// One asset that can be requested.
struct MountedAsset {
  AssetId id;
  std::string name;
  std::string kind;
  ByteSize size;                   ///< The size of its cooked bytes.
  MountId mount = MountId::kNone;  ///< The mount whose version of it a request gets.
};

/// Gives the bytes of one pak from wherever a game keeps them, such as an archive or a console's storage. The
/// manager destroys it, on any thread, once it is unmounted and no asset or stream can read from it.
class PakReader {
 public:
  virtual ~PakReader() = default;

  /// Returns the size of the pak, which must never change.
  virtual ByteSize Size() const = 0;

  /// Fills all of `out` with the bytes that start at `offset`. The range lies within `Size`. It is called on
  /// any thread, and on several at once. It may block, and must not call the manager. An error fails the
  /// assets that needed those bytes.
  virtual Status Read(std::uint64_t offset, std::span<std::uint8_t> out) const = 0;
};

/// Returns a reader of a pak that is in memory. It keeps `owner` for as long as it needs `bytes`. With no
/// owner, the bytes must outlive the manager and its streams.
std::shared_ptr<const PakReader> PakInMemory(ByteSpan bytes, std::shared_ptr<const void> owner = nullptr);

/// A file descriptor, or on Windows a HANDLE.
enum class NativeFile : std::intptr_t {};

/// Returns a reader of a pak that is stored, uncompressed, in a range of an open file, as in an APK. The
/// reader has a duplicate of `file`, so you may close yours.
Result<std::shared_ptr<const PakReader>> PakInFile(NativeFile file, std::uint64_t offset, ByteSize size);

}  // namespace galley
