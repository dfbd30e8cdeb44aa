// Cooked data of the tests' own making, loose or packed, and stand-ins for what a game supplies.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <mutex>
#include <set>

#include "galley/asset_manager.h"
#include "pack/pack.h"
#include "pack/patch.h"
#include "support/disk.h"
#include "support/results.h"

namespace galley::test {

struct ToyAsset {
  std::vector<std::size_t> slices = {100};  ///< Their sizes.
  std::vector<std::string> uses;
  std::vector<std::string> streams;  ///< References that are on demand.
  std::uint32_t seed = 0;            ///< Zero for one that comes of its name.
  std::string kind = "toy";
  bool is_noise = false;  ///< Otherwise it compresses well.
  std::string source;     ///< Empty for one that is the same as its name.
  Bytes bytes;            ///< Empty for bytes that come of the seed.
};

/// As a texture's: a small one, and then each four times the last.
inline const std::vector<std::size_t> kMips = {4096, 16384, 65536, 262144};

AssetId IdOf(std::string_view name);
Bytes Joined(const AssetHandle& handle);
std::uint32_t SlicesOf(const AssetHandle& handle);

/// The group of the sources whose paths start with its name.
PakGroup GroupOf(const std::string& prefix);

class ToyGame {
 public:
  Bytes BytesOf(const std::string& name) const;

  /// Writes the loose folder as a cook does, and removes the files that it no longer needs. Returns its path.
  std::string Cook() const;

  std::string Pack(std::string_view folder, PackOptions options = {{{"main"}}}) const;
  PatchReport Patch(std::string_view old_folder, std::string_view new_folder, std::string_view file) const;
  std::string PathOf(std::string_view relative) const { return (folder_ / relative).string(); }

  /// Copies `files` into `folder`, as a player would install them. Returns the folder's path.
  std::string Install(std::string_view folder, const std::vector<std::string>& files) const;

  std::map<std::string, ToyAsset> assets;
  std::map<std::string, BlockFinder, std::less<>> finders;
  PackCache* cache = nullptr;

 private:
  TempFolder folder_;
};

/// Calls Update until `is_done`. Throws if that takes too long.
void UpdateUntil(AssetManager& assets, const std::function<bool()>& is_done);
void UpdateUntilIdle(AssetManager& assets);

struct EventLog {
  AssetCallback Callback() {
    return {[](void* log, const AssetHandle& /*asset*/, AssetEvent event) {
              static_cast<EventLog*>(log)->events.push_back(event);
            },
            this};
  }
  bool Has(AssetEvent event) const { return std::ranges::count(events, event) > 0; }

  std::vector<AssetEvent> events;
};

/// Overwrites what is freed, so that a late use shows.
class CountingAllocator final : public Allocator {
 public:
  void* Allocate(std::size_t size) override;
  void Free(void* block, std::size_t size) override;

  std::atomic<std::size_t> used = 0;
  std::atomic<std::size_t> peak = 0;
  std::atomic<bool> refuses = false;
};

/// Sends each asset's bytes, as the budget allows, and is done one call later.
class ToyUploader final : public Uploader {
 public:
  Result<UploadId> Prepare(const UploadSource& source) override;
  Result<UploadProgress> Upload(UploadId upload, ByteSize budget) override;
  void Destroy(UploadId upload) override;

  bool IsDone(UploadId upload);
  bool Exists(UploadId upload);
  std::size_t Count();

  ByteSize sent;
  std::string refused_name;

 private:
  struct Record {
    std::uint64_t left = 0;
    bool is_done = false;
  };

  std::mutex mutex_;
  std::map<UploadId, Record> uploads_;
  std::uint64_t last_id_ = 0;
};

}  // namespace galley::test
