// Keeps track of what is mounted. Each change makes a new stack of layers, and a stack that has been given
// out is never altered. So a load in progress keeps a consistent view.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <variant>

#include "runtime/pak_files.h"

namespace galley::runtime {

using Layers = std::shared_ptr<const LayerStack>;

/// Every method is safe on any thread.
class MountTable {
 public:
  MountTable(std::chrono::milliseconds reload_interval, PakAccess pak_access)
      : reload_interval_(reload_interval), pak_access_(pak_access) {}
  MountTable(const MountTable&) = delete;
  MountTable& operator=(const MountTable&) = delete;
  ~MountTable();

  MountResult Mount(const DiskPath& path);
  MountResult Mount(std::string name, std::shared_ptr<const PakReader> reader);

  /// Builds the stack again from the other mounts, in their order, so that it is as if this one had never
  /// been.
  Status Unmount(MountId mount);

  std::vector<MountInfo> Mounts() const;

  /// Frees the earlier stacks that nobody has any more, which closes the files that were unmounted. It does
  /// nothing while another thread is changing the mounts.
  void ForgetUnused();

  /// Reads again the manifest of each loose folder that has changed. One that cannot be read stays as it was.
  void Refresh();

  /// Sets `layers` to the latest stack, and returns whether that changed it. It neither allocates nor frees.
  bool Adopt(Layers& layers) const;

 private:
  using Stamps = std::array<FileInfo, 3>;

  /// Holds `change_mutex_`. The methods that take one do so only to make sure that their caller has it.
  using ChangeLock = std::unique_lock<std::mutex>;

  struct LooseFolder {
    Layer layer;
    Stamps stamps;
  };

  struct Mounted {
    MountInfo info;
    std::variant<LooseFolder, PakSource> source;
  };

  static Status AddTo(LayerStack& stack, Mounted& mounted);
  MountId NextId(const ChangeLock& held);
  MountResult MountLoose(const ChangeLock& held, const DiskPath& folder);
  MountResult Add(const ChangeLock& held, Mounted mounted);
  MountResult ExplainRepeat(const ChangeLock& held, const std::string& path) const;
  void ForgetUnused(const ChangeLock& held);
  void Publish(const ChangeLock& held, LayerStack stack);
  void Watch();

  const std::chrono::milliseconds reload_interval_;
  const PakAccess pak_access_;

  mutable std::mutex change_mutex_;  ///< Held throughout a change. Guards what follows.
  std::vector<Mounted> mounts_;      ///< They are in the order of mounting.
  std::uint32_t mount_count_ = 0;

  /// Earlier stacks, kept until nobody else has them so that the game's thread never frees one.
  std::vector<Layers> earlier_;

  std::condition_variable stop_asked_;
  bool stopping_ = false;
  std::thread watcher_;

  mutable std::mutex latest_mutex_;
  Layers latest_ = std::make_shared<const LayerStack>();
  std::atomic<const LayerStack*> latest_address_ = latest_.get();
};

}  // namespace galley::runtime
