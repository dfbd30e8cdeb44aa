// What a game holds an asset by. Every method is safe on any thread, and allocates only to return text or
// bytes.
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

enum class LoadState : std::uint8_t {
  kStale,  ///< The handle is empty, was unloaded, or outlived its owner or its manager.
  kLoading,
  kReady,  ///< It is usable, and so is all that it refers to.
  kSkipped,
  kFailed,
};

/// A handle that holds nothing: plain data, for a frame's snapshot or a script. See `AssetManager::Resolve`.
struct WeakHandle {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;  ///< Never zero in one that was given out.

  friend bool operator==(WeakHandle, WeakHandle) = default;
};

template <typename View>
class Handle;

/// One request for an asset. Copies share it, and it ends with the last of them, which cancels it if it is
/// loading. A reload does not change a handle.
///
/// Bytes, views and uploads that come from a ready handle last while it is held and its Revision stands, and
/// then for the frames in flight. So take them afresh each frame, or in the callback.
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

  /// Why it is stale, failed or skipped, or why its last update failed. The message names the asset.
  std::optional<Error> GetError() const;

  /// While its source fails to cook, and this is the last good version: the error, as `galley watch` prints
  /// it.
  std::optional<std::string> CookError() const;

  AssetId Id() const;
  std::string Name() const;
  WeakHandle Weak() const { return weak_; }

  /// Rises with each reload of the asset or of what it refers to, and each change in its detail.
  std::uint32_t Revision() const;

  /// Unless it is ready, the error is `kBusy`, or what GetError says. An empty `kind` means any.
  Result<SlicedBytes> Data(std::string_view kind = {}) const;
  UploadId Upload() const;

  /// A typed view, such as TextureView or MeshView.
  template <typename View>
  Result<View> As() const {
    const Result<SlicedBytes> bytes = Data(View::kKind);
    if (!bytes) return bytes.GetError();
    Result<View> view = OpenView<View>(*bytes);
    if (!view) return Named(view.GetError());
    return view;
  }

  /// Of a ready asset: what each reference slot in its bytes resolves to. A mesh's materials; a material's
  /// textures. All are ready but those on demand, such as a level's tiles, which `Dependency` starts to
  /// stream. If one of those is in a pak group that the player lacks, the error is `kNotInstalled`, as it is
  /// for any request by that id.
  std::uint32_t DependencyCount() const;
  AssetId DependencyId(std::uint32_t slot) const;  ///< Nil if there is none.
  Result<AssetHandle> Dependency(std::uint32_t slot, CallSite site = CallSite::Here()) const {
    return DependencyOfKind(slot, {}, site);
  }
  template <typename View>
  Result<Handle<View>> Dependency(std::uint32_t slot, CallSite site = CallSite::Here()) const {
    return Typed<View>(DependencyOfKind(slot, View::kKind, site));
  }

  /// From the manifest, so it is known before the asset is. Nothing beyond the coarsest level.
  std::optional<SliceInfo> Detail(DetailLevel level) const;

  /// What else the manifest says of it. For a shader, a VariantList.
  Bytes Summary() const;

  /// Each also gives a skipped asset another try. A level above zero makes a handle from Load a streaming
  /// one.
  void SetPriority(StreamPriority priority) const;
  void SetFinest(DetailLevel finest) const;

 private:
  friend class AssetManager;
  friend class LeaseOwner;
  friend class runtime::Core;

  /// Takes over one reference.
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

template <typename View>
class Handle : public AssetHandle {
 public:
  Handle() = default;
  explicit Handle(AssetHandle handle) : AssetHandle(std::move(handle)) {}

  Result<View> Get() const { return As<View>(); }
};

/// Holds assets for one part of a game, such as a level or a menu, until it goes.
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

  /// Streams the asset in. An owner has one lease on an asset, so asking again only changes its options. The
  /// handle need not be kept, and goes stale when the lease ends.
  Result<AssetHandle> Lease(const AssetKey& key, const StreamOptions& options = {});
  void Release(const AssetKey& key);

 private:
  friend class AssetManager;
  LeaseOwner(std::shared_ptr<runtime::Core> core, WeakHandle weak) : core_(std::move(core)), weak_(weak) {}

  std::shared_ptr<runtime::Core> core_;
  WeakHandle weak_;
};

}  // namespace galley
