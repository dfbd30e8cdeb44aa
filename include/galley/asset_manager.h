// Loads, streams and reloads cooked assets in a game. Link galley::runtime, which needs neither exceptions
// nor RTTI. docs/runtime.md is its manual.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "galley/asset_handle.h"
#include "galley/asset_stream.h"

namespace galley {

inline constexpr ByteSize kNoLimit = {UINT64_MAX / 4};

struct MemoryPool {
  std::vector<std::string> kinds;  ///< Such as "texture".
  ByteSize budget = kNoLimit;
};

struct RuntimeOptions {
  std::vector<MemoryPool> pools;
  ByteSize budget = kNoLimit;  ///< Of the pool for every other kind.

  /// What one Update may begin to read, and may upload; and about how long it may take, the game's callbacks
  /// aside.
  ByteSize frame_bytes = Mebibytes(16);
  std::chrono::microseconds frame_time{250};

  /// How many calls of Update may pass before the GPU and other threads are done with a frame.
  std::uint32_t frames_in_flight = 3;

  /// How long an asset that nothing holds is kept, unless its memory is needed.
  std::chrono::milliseconds grace{2000};

  /// How often a loose folder is checked for a new cook. Zero turns that off.
  std::chrono::milliseconds reload_interval{20};

  /// In memory at once. There may be four times as many requests, and references between them.
  std::uint32_t max_assets = 16384;

  /// For reading, and without a job system for decoding. With none, only Load and Wait do any.
  unsigned threads = 2;
  bool use_io_uring = true;

  Allocator* allocator = nullptr;
  JobSystem* job_system = nullptr;
  Uploader* uploader = nullptr;

  /// Maps each pak instead of reading it. Mounting is quicker, and large uncompressed assets take no memory
  /// of their own. But the game crashes if a mounted pak is then truncated or overwritten in place.
  bool map_paks = false;
};

struct PoolUsage {
  ByteSize budget;
  ByteSize used;  ///< With what is being read, and what frames in flight may still use.
  ByteSize peak;
};

struct RuntimeStats {
  std::uint32_t assets = 0;    ///< In any state.
  std::uint32_t requests = 0;  ///< Handles and leases. Copies count once.
  ByteSize memory;             ///< Of all pools.
  bool is_busy = false;        ///< More calls of Update will change something, grace periods aside.
};

/// Every method is safe on any thread. The game's thread is the one that last called Update, or else made
/// this.
class AssetManager {
 public:
  explicit AssetManager(const RuntimeOptions& options = {});
  AssetManager(const AssetManager&) = delete;
  AssetManager& operator=(const AssetManager&) = delete;

  /// No frame may be in flight. Any handles that remain go stale.
  ~AssetManager();

  /// Lays `path`, in UTF-8, over what is mounted: a cook's output such as "GameData/desktop", a folder of
  /// paks, or one pak. Assets in memory that it changes are reloaded. On an error, all that is sound is
  /// mounted nonetheless. Mounting update.pak also mounts update.<group>.pak from beside it, for each
  /// installed group that needs it.
  Status Mount(std::string_view path);

  /// Starts loading an asset and all that it references, coarsest first, and returns at once. Does not
  /// allocate.
  Result<AssetHandle> RequestStream(const AssetKey& key, const StreamOptions& options = {},
                                    CallSite site = CallSite::Here()) {
    return StreamKind(key, {}, options, site);
  }
  template <typename View>
  Result<Handle<View>> RequestStream(const AssetKey& key, const StreamOptions& options = {},
                                     CallSite site = CallSite::Here()) {
    return AssetHandle::Typed<View>(StreamKind(key, View::kKind, options, site));
  }

  /// Returns with the asset and all that it references in full detail, which they keep while the handle
  /// lives.
  Result<AssetHandle> Load(const AssetKey& key, CallSite site = CallSite::Here()) {
    return LoadKind(key, {}, site);
  }
  template <typename View>
  Result<Handle<View>> Load(const AssetKey& key, CallSite site = CallSite::Here()) {
    return AssetHandle::Typed<View>(LoadKind(key, View::kKind, site));
  }

  /// Until the asset is ready, ahead of all else. Where its pool has no room the error is `kBusy`. Off the
  /// game's thread, uploads and the making of room depend on Update being called meanwhile.
  Status Wait(const AssetHandle& handle);

  /// Ends the request for every copy of the handle. What nothing else holds goes with no grace period.
  void Unload(const AssetHandle& handle);

  /// For what is too long to load, such as music. It is in no pool, and stays the version that it was.
  /// From a cook's output folder, opening reads the asset through once to check it.
  Result<std::unique_ptr<AssetStream>> OpenStream(const AssetKey& key);

  /// A stale handle if the request has ended.
  AssetHandle Resolve(WeakHandle weak);

  /// `name` is for the leak report.
  Result<LeaseOwner> MakeOwner(std::string_view name);

  /// Once a frame, before drawing. Swaps in what has arrived or been reloaded, calls back, uploads, starts
  /// reads, and collects a little. Does not allocate or wait.
  void Update();

  /// Frees now all that nothing holds. On the game's thread, with no frame in flight: between levels, or in a
  /// tool.
  void CollectAll();

  RuntimeStats Stats() const;
  PoolUsage Usage(std::string_view kind) const;

  /// A line for each handle and lease: the asset, and who holds it. Empty if there are none.
  std::string LeakReport() const;

 private:
  Result<AssetHandle> StreamKind(const AssetKey& key, std::string_view kind, const StreamOptions& options,
                                 CallSite site);
  Result<AssetHandle> LoadKind(const AssetKey& key, std::string_view kind, CallSite site);

  std::shared_ptr<runtime::Core> core_;
};

}  // namespace galley
