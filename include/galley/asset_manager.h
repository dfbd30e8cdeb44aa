// Loads, streams and reloads cooked assets in a game. Link galley::runtime, which needs neither exceptions
// nor RTTI. The manual is docs/runtime.md.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "galley/asset_handle.h"
#include "galley/asset_stream.h"
#include "galley/mounts.h"

namespace galley {

/// A budget that is never reached.
inline constexpr ByteSize kNoLimit = {UINT64_MAX / 4};

/// A memory budget that all assets of some kinds share. The manager never exceeds it.
struct MemoryPool {
  std::vector<std::string> kinds;  ///< The names of the kinds, such as "texture".
  ByteSize budget = kNoLimit;
};

/// Configures an AssetManager, which keeps its own copy.
struct RuntimeOptions {
  std::vector<MemoryPool> pools;
  ByteSize budget = kNoLimit;  ///< The budget shared by all kinds that no entry of `pools` names.

  /// The number of bytes that one call of `Update` may start to read, and also the number that it may upload.
  /// A single larger read is still started, and later frames make up for it.
  ByteSize frame_bytes = Mebibytes(16);

  /// Roughly how long one call of `Update` may take, not counting the game's callbacks.
  std::chrono::microseconds frame_time{250};

  /// How many calls of `Update` may pass before the GPU and other threads have finished with a frame. Memory
  /// that a frame may have used is kept that long.
  std::uint32_t frames_in_flight = 3;

  /// How long an asset stays in memory after its last request ends, in case it is wanted again. It goes
  /// sooner if its memory is needed.
  std::chrono::milliseconds grace{2000};

  /// How often a mounted output folder is checked for a new cook. Zero turns the checks off.
  std::chrono::milliseconds reload_interval{20};

  /// The most assets that can be loading or in memory at once. The manager allocates its tables for this
  /// number when it is made, with room for four times as many requests and references.
  std::uint32_t max_assets = 16384;

  /// The number of background threads. They read files, and also decode unless you supply a `job_system`.
  /// With 0, assets load only inside `Load` and `Wait`.
  unsigned threads = 2;

  /// Whether to submit each batch of reads through io_uring, where the build and the system have it.
  bool use_io_uring = true;

  /// Optional services of the game's. The manager does not own them, so they must outlive it.
  Allocator* allocator = nullptr;
  JobSystem* job_system = nullptr;
  Uploader* uploader = nullptr;

  /// Whether to map each pak into memory instead of reading it. Mounting is then quicker, and large
  /// uncompressed assets need no copy of their own. But the game crashes if a mounted pak is truncated or
  /// overwritten in place.
  bool map_paks = false;
};

/// The memory of one pool.
struct PoolUsage {
  ByteSize budget;
  ByteSize used;  ///< Includes what is being read, and what frames in flight may still use.
  ByteSize peak;  ///< The highest that `used` has been.
};

struct RuntimeStats {
  std::uint32_t assets = 0;    ///< The assets that the manager is tracking, in any state.
  std::uint32_t requests = 0;  ///< Handles and leases. Copies of one handle count once.
  ByteSize memory;             ///< The memory that all pools use together.
  bool is_busy = false;  ///< True if more calls of `Update` have work to do, not counting grace periods.
};

/// Owns the assets that a game has in memory, and the threads that load them.
///
/// Every method is safe on any thread. Some work happens only on "the game's thread", which is the thread
/// that last called `Update` or `CollectAll`, or before that the one that made the manager.
class AssetManager {
 public:
  explicit AssetManager(const RuntimeOptions& options = {});
  AssetManager(const AssetManager&) = delete;
  AssetManager& operator=(const AssetManager&) = delete;

  /// Frees every asset and stops the threads. No frame may be in flight. Handles that remain go stale.
  ~AssetManager();

  /// Makes the assets at `path` available, in preference to those that are already mounted. The path is
  /// UTF-8, and names a cook's output folder such as "GameData/desktop", a folder of paks, or one pak. The
  /// call waits for the disk. Assets in memory that the mount changes are reloaded.
  ///
  /// If there is an error, every pak that can be used is still mounted. Mounting update.pak also mounts
  /// update.<group>.pak from the same folder, for each installed group that needs it.
  ///
  /// Mounting a folder of paks again takes in those that are new. If none is, the folder keeps its place: the
  /// result is its id if it is the last mount, and otherwise the error `kExists`.
  MountResult Mount(std::string_view path);

  /// Mounts one pak or patch through a reader, such as `PakInMemory` and `PakInFile` give. `name` stands for
  /// it in messages.
  MountResult Mount(std::string_view name, std::shared_ptr<const PakReader> reader);

  /// Takes a mount away, and leaves the assets that the others alone would give. An asset that is held is
  /// reloaded in the version beneath. If there is none, it stays as it is until it is released, and cannot be
  /// requested anew. The mount's files are closed once no asset or stream is left of them.
  Status Unmount(MountId mount);

  /// Returns the mounts, from the first to the last.
  std::vector<MountInfo> Mounts() const;

  /// Returns the assets that can be requested and whose names start with `name_prefix`, sorted by name. An
  /// empty `kind` stands for any. The call goes through all that is mounted, without the manager's lock.
  std::vector<MountedAsset> List(std::string_view name_prefix = {}, std::string_view kind = {}) const;

  /// Starts loading an asset and all that it references, coarsest detail first, and returns at once. The
  /// asset stays in memory while any copy of the handle lives, unless it is optional. Allocates only to
  /// report an error. The typed form fails if the asset is of another kind.
  Result<AssetHandle> RequestStream(const AssetKey& key, const StreamOptions& options = {},
                                    CallSite site = CallSite::Here()) {
    return StreamKind(key, {}, options, site);
  }
  template <typename View>
  Result<Handle<View>> RequestStream(const AssetKey& key, const StreamOptions& options = {},
                                     CallSite site = CallSite::Here()) {
    return AssetHandle::Typed<View>(StreamKind(key, View::kKind, options, site));
  }

  /// Loads an asset and all that it references in full detail, and blocks as `Wait` does until they are
  /// ready. They keep their full detail while the handle lives.
  Result<AssetHandle> Load(const AssetKey& key, CallSite site = CallSite::Here()) {
    return LoadKind(key, {}, site);
  }
  template <typename View>
  Result<Handle<View>> Load(const AssetKey& key, CallSite site = CallSite::Here()) {
    return AssetHandle::Typed<View>(LoadKind(key, View::kKind, site));
  }

  /// Blocks until the asset is ready or has failed. The asset goes ahead of all other requests, and the
  /// calling thread helps to load it. If its pool has no room, the error is `kBusy`. On any thread but the
  /// game's, uploads and evictions happen only if the game's thread keeps calling `Update`.
  Status Wait(const AssetHandle& handle);

  /// Ends the request, so that every copy of the handle goes stale. Assets that nothing else holds are then
  /// freed with no grace period.
  void Unload(const AssetHandle& handle);

  /// Opens an asset that is too long to load, such as music, for reading in pieces. The stream counts against
  /// no pool, keeps giving the version that it opened, and may outlive the manager. The call waits for the
  /// disk: in a cook's output folder, it reads the asset through once to check it.
  Result<std::unique_ptr<AssetStream>> OpenStream(const AssetKey& key);

  /// Returns a handle that shares the request which `weak` names, or a stale handle if that request has
  /// ended.
  AssetHandle Resolve(WeakHandle weak);

  /// Makes an owner of leases. `LeakReport` calls it by the first 63 bytes of `name`.
  Result<LeaseOwner> MakeOwner(std::string_view name);

  /// Call this once a frame, before drawing. It puts assets that have arrived or been reloaded into use,
  /// uploads, starts reads, frees some of what is no longer wanted, and then runs the callbacks. It takes
  /// about `RuntimeOptions::frame_time`, does not allocate, and never waits for the disk.
  void Update();

  /// Frees every asset that nothing holds, and returns when that is done. Call it on the game's thread with
  /// no frame in flight: between levels, or in a tool.
  void CollectAll();

  RuntimeStats Stats() const;

  /// Returns the usage of the pool that holds assets of `kind`.
  PoolUsage Usage(std::string_view kind) const;

  /// Returns one line for each live request, which names the asset and who holds it. The text is empty if
  /// there are no requests.
  std::string LeakReport() const;

 private:
  Result<AssetHandle> StreamKind(const AssetKey& key, std::string_view kind, const StreamOptions& options,
                                 CallSite site);
  Result<AssetHandle> LoadKind(const AssetKey& key, std::string_view kind, CallSite site);

  std::shared_ptr<runtime::Core> core_;
};

}  // namespace galley
