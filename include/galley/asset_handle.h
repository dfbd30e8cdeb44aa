// The handles by which a game holds assets in memory. Every method is safe on any thread, and most take
// the manager's lock briefly. A method allocates only when it returns text, bytes or an error.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "galley/runtime_hooks.h"
#include "galley/stream_options.h"

namespace galley {

namespace runtime {
class Core;
}

/// How far a request for an asset has come.
enum class LoadState : std::uint8_t {
  kStale,    ///< The handle is empty or was unloaded, or it has outlived its owner or its manager.
  kLoading,  ///< The asset, or something that it references, has not arrived yet.
  kReady,    ///< The asset is usable, and so is everything that loads with it.
  kSkipped,  ///< The asset is optional, and its pool has no room for it.
  kFailed,   ///< The asset could not be loaded. `AssetHandle::GetError` says why.
};

/// Names a request without keeping it alive. It is plain data, so it can go in a frame's snapshot or a
/// script. `AssetManager::Resolve` turns it back into a handle.
struct WeakHandle {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;  ///< Never zero in a handle that the manager gave out.

  friend bool operator==(WeakHandle, WeakHandle) = default;
};

template <typename View>
class Handle;

/// One request for an asset. Copies of a handle share the request, which ends when the last copy is
/// destroyed. That cancels the load if nothing else wants the asset. A handle stays valid when its asset is
/// reloaded.
///
/// The bytes, views and uploads that you get from a ready handle stay valid while the handle is held and its
/// `Revision` is unchanged, and after that for `RuntimeOptions::frames_in_flight` more frames. So get them
/// again each frame, or whenever the request's callback reports a change.
class AssetHandle {
 public:
  AssetHandle() = default;
  AssetHandle(const AssetHandle& other);
  AssetHandle(AssetHandle&& other) noexcept
      : core_(std::move(other.core_)), weak_(std::exchange(other.weak_, {})) {}
  AssetHandle& operator=(AssetHandle other) noexcept {
    std::swap(core_, other.core_);
    std::swap(weak_, other.weak_);
    return *this;
  }
  ~AssetHandle();

  LoadState State() const;
  bool IsReady() const { return State() == LoadState::kReady; }

  /// Says why the handle is stale, why its asset failed or was skipped, or why the asset's last update
  /// failed. Returns nothing if none of those is so. An error about an asset names it.
  std::optional<Error> GetError() const;

  /// If the asset's source no longer cooks, the game keeps the last good version, and this returns the cook's
  /// error as `galley watch` prints it. Otherwise it returns nothing.
  std::optional<std::string> CookError() const;

  /// Return the asset's id and name. For a stale handle the id is nil and the name is empty.
  AssetId Id() const;
  std::string Name() const;
  WeakHandle Weak() const { return weak_; }

  /// Returns a number that rises whenever the asset is reloaded, gains or loses detail, or has something that
  /// it references reloaded.
  std::uint32_t Revision() const;

  /// Returns the cooked bytes that are in memory, which the manager owns. Fails with `kBusy` while the asset
  /// is loading or skipped, and with the error of `GetError` if it failed. Unless `kind` is empty, also fails
  /// if the asset is of another kind.
  Result<SlicedBytes> Data(std::string_view kind = {}) const;

  /// Returns what `RuntimeOptions::uploader` made of the asset, or `kNone` if it is not ready or has no
  /// upload.
  UploadId Upload() const;

  /// Opens a typed view of `Data`, such as a TextureView or a MeshView. Opening checks the asset's tables.
  template <typename View>
  Result<View> As() const {
    const Result<SlicedBytes> bytes = Data(View::kKind);
    if (!bytes) return bytes.GetError();
    Result<View> view = OpenView<View>(*bytes);
    if (!view) return Named(view.GetError());
    return view;
  }

  /// Returns the number of reference slots of a ready asset, and otherwise zero. Cooked bytes name other
  /// assets by these slots: a mesh its materials, and a material its textures.
  std::uint32_t DependencyCount() const;

  /// Returns the id of the asset in a reference slot. It is nil if this asset is not ready or has no such
  /// slot.
  AssetId DependencyId(std::uint32_t slot) const;

  /// Makes a new request for the asset in a reference slot of this one, which must be ready. Fails with
  /// `kNotFound` if there is no such slot.
  ///
  /// The new handle is ready at once, unless the reference is on demand, as a level's tiles are. Then this
  /// call starts streaming it. If it is in a pak group that the player lacks, the error is `kNotInstalled`,
  /// as for any request by that id.
  Result<AssetHandle> Dependency(std::uint32_t slot, CallSite site = CallSite::Here()) const {
    return DependencyOfKind(slot, {}, site);
  }
  template <typename View>
  Result<Handle<View>> Dependency(std::uint32_t slot, CallSite site = CallSite::Here()) const {
    return Typed<View>(DependencyOfKind(slot, View::kKind, site));
  }

  /// Returns the size and error of one mip or level of detail. They come from the manifest, so they are known
  /// while the asset is still loading. Returns nothing for a level beyond the coarsest.
  std::optional<SliceInfo> Detail(DetailLevel level) const;

  /// Returns a copy of the summary that the manifest holds for the asset, in a format that depends on its
  /// kind. A shader's is a VariantList. Most kinds have none.
  Bytes Summary() const;

  /// Changes the priority of the request. If the asset was skipped, the manager tries it again.
  void SetPriority(StreamPriority priority) const;

  /// Changes the finest detail that the request wants. If the asset was skipped, the manager tries it again.
  /// With a level above zero, a handle from `AssetManager::Load` becomes an ordinary streaming one.
  void SetFinest(DetailLevel finest) const;

 private:
  friend class AssetManager;
  friend class LeaseOwner;
  friend class runtime::Core;

  /// The new handle takes over a reference that the caller has already counted.
  AssetHandle(std::shared_ptr<runtime::Core> core, WeakHandle weak) : core_(std::move(core)), weak_(weak) {}

  template <typename View>
  static Result<View> OpenView(const SlicedBytes& bytes) {
    if constexpr (requires { View::Open(bytes); }) {
      return View::Open(bytes);
    } else {
      return View::Open(bytes.Head());
    }
  }

  template <typename View>
  static Result<Handle<View>> Typed(Result<AssetHandle> handle) {
    if (!handle) return handle.GetError();
    return Handle<View>(*std::move(handle));
  }

  Result<AssetHandle> DependencyOfKind(std::uint32_t slot, std::string_view kind, CallSite site) const;
  Error Named(Error error) const;

  std::shared_ptr<runtime::Core> core_;
  WeakHandle weak_;
};

/// A handle to an asset that is read through `View`.
template <typename View>
class Handle : public AssetHandle {
 public:
  Handle() = default;
  explicit Handle(AssetHandle handle) : AssetHandle(std::move(handle)) {}

  Result<View> Get() const { return As<View>(); }
};

/// Holds assets on behalf of one part of a game, such as a level or a menu. Destroying the owner ends all of
/// its leases. `AssetManager::MakeOwner` makes one.
class LeaseOwner {
 public:
  LeaseOwner() = default;
  LeaseOwner(LeaseOwner&& other) noexcept : core_(std::move(other.core_)), weak_(other.weak_) {}
  LeaseOwner& operator=(LeaseOwner other) noexcept {
    std::swap(core_, other.core_);
    std::swap(weak_, other.weak_);
    return *this;
  }
  ~LeaseOwner();

  /// Starts streaming an asset, and holds it until `Release` or the owner's end. An owner has at most one
  /// lease on an asset, so asking again only changes the lease's options. You need not keep the handle, which
  /// goes stale when the lease ends.
  Result<AssetHandle> Lease(const AssetKey& key, const StreamOptions& options = {});

  /// Ends this owner's lease on an asset. Does nothing if it has none.
  void Release(const AssetKey& key);

 private:
  friend class AssetManager;
  LeaseOwner(std::shared_ptr<runtime::Core> core, WeakHandle weak) : core_(std::move(core)), weak_(weak) {}

  std::shared_ptr<runtime::Core> core_;
  WeakHandle weak_;
};

}  // namespace galley
