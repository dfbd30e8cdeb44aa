#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "base/byte_io.h"
#include "base/try.h"
#include "vfs/mount.h"

namespace galley {
namespace {

using SharedFile = std::shared_ptr<const FileContent>;

class MemoryMapping final : public Mapping {
 public:
  explicit MemoryMapping(SharedFile file) : file_(std::move(file)) {}
  ByteSpan View() const override { return file_->bytes; }

 private:
  SharedFile file_;
};

class MemoryListing final : public FolderListing {
 public:
  explicit MemoryListing(const std::map<std::string, FileInfo>& entries)
      : entries_(entries.begin(), entries.end()) {}
  std::size_t Count() const override { return entries_.size(); }
  std::string_view Name(std::size_t index) const override { return entries_[index].first; }
  Result<FileInfo> Stat(std::size_t index) const override { return entries_[index].second; }

 private:
  std::vector<std::pair<std::string, FileInfo>> entries_;
};

Error Missing(const VirtualPath& path) {
  return NotFound(path.Text() + " does not exist");
}

Error InTheWay(const VirtualPath& path) {
  return {ErrorCode::kExists, path.Text() + " already exists"};
}

class MemoryMount final : public Mount {
 public:
  Result<FileInfo> Stat(const VirtualPath& path, Links /*links*/) const override {
    if (const Result<SharedFile> file = Find(path)) return (*file)->info;
    GALLEY_TRY(List(path));
    return FileInfo{FileType::kFolder};
  }

  Result<FileContent> Read(const VirtualPath& path) const override {
    GALLEY_ASSIGN(const SharedFile file, Find(path));
    return *file;
  }

  Status ReadPart(const VirtualPath& path, std::uint64_t offset,
                  std::span<std::uint8_t> into) const override {
    GALLEY_ASSIGN(const SharedFile file, Find(path));
    if (!InBounds(offset, into.size(), file->bytes.size())) return Invalid(path.Text() + " ends too soon");
    std::ranges::copy(ByteSpan(file->bytes).subspan(offset, into.size()), into.begin());
    return {};
  }

  Result<std::unique_ptr<Mapping>> Map(const VirtualPath& path) const override {
    GALLEY_ASSIGN(SharedFile file, Find(path));
    return std::make_unique<MemoryMapping>(std::move(file));
  }

  Result<std::unique_ptr<FolderListing>> List(const VirtualPath& folder) const override {
    const std::lock_guard lock(mutex_);
    const std::string prefix = folder.IsRoot() ? "" : folder.Text() + '/';
    std::map<std::string, FileInfo> entries;
    for (auto file = files_.lower_bound(prefix); file != files_.end() && file->first.starts_with(prefix);
         ++file) {
      const std::size_t slash = file->first.find('/', prefix.size());
      entries[file->first.substr(prefix.size(), slash - prefix.size())] =
          slash == std::string::npos ? file->second->info : FileInfo{FileType::kFolder};
    }
    if (entries.empty() && !folder.IsRoot()) return Missing(folder);
    return std::make_unique<MemoryListing>(entries);
  }

  Result<VirtualPath> FollowLink(const VirtualPath& link) const override { return link; }

  Result<FileInfo> Write(const VirtualPath& path, ByteSpan bytes, WriteMode mode) override {
    const std::lock_guard lock(mutex_);
    SharedFile& file = files_[path.Text()];
    if (file && mode == WriteMode::kCreate) return InTheWay(path);
    // Each write gets a new inode, so there is no need for a clock.
    const FileInfo info{.size = {bytes.size()}, .inode = ++last_inode_};
    file = std::make_shared<FileContent>(FileContent{{bytes.begin(), bytes.end()}, info});
    return info;
  }

  Status Rename(const VirtualPath& from, const VirtualPath& to) override {
    const std::lock_guard lock(mutex_);
    if (files_.contains(to.Text())) return InTheWay(to);
    auto node = files_.extract(from.Text());
    if (!node) return Missing(from);
    node.key() = to.Text();
    files_.insert(std::move(node));
    return {};
  }

  Status Remove(const VirtualPath& path) override {
    const std::lock_guard lock(mutex_);
    files_.erase(path.Text());
    return {};
  }

 private:
  Result<SharedFile> Find(const VirtualPath& path) const {
    const std::lock_guard lock(mutex_);
    const auto found = files_.find(path.Text());
    if (found == files_.end()) return Missing(path);
    return found->second;
  }

  mutable std::mutex mutex_;
  std::map<std::string, SharedFile> files_;
  std::uint64_t last_inode_ = 0;
};

}  // namespace

std::unique_ptr<Mount> MountMemory() {
  return std::make_unique<MemoryMount>();
}

}  // namespace galley
