#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <vector>

#include <algorithm>
#include "base/try.h"
#include "platform/files.h"
#include "platform/large_pages.h"
#include "platform/posix/descriptor.h"

namespace galley {
namespace {

using posix::LastError;
using posix::OpenFile;
using posix::OpenForReading;

class PosixMapping final : public Mapping {
 public:
  PosixMapping(void* address, std::size_t size) : address_(address), size_(size) {}
  PosixMapping(const PosixMapping&) = delete;
  PosixMapping& operator=(const PosixMapping&) = delete;
  ~PosixMapping() override {
    if (size_ > 0) munmap(address_, size_);
  }

  ByteSpan View() const override { return {static_cast<const std::uint8_t*>(address_), size_}; }

 private:
  void* address_;
  std::size_t size_;
};

class PosixListing final : public FolderListing {
 public:
  PosixListing(DiskPath path, DIR* folder) : path_(std::move(path)), folder_(folder) {}
  PosixListing(const PosixListing&) = delete;
  PosixListing& operator=(const PosixListing&) = delete;
  ~PosixListing() override { closedir(folder_); }

  Status ReadNames() {
    // A folder's size is more than its names take. Growing by steps would leave several times that behind.
    struct stat status {};
    if (fstat(dirfd(folder_), &status) == 0) {
      const auto size = static_cast<std::size_t>(std::clamp<off_t>(status.st_size, 0, off_t{1} << 26U));
      names_.reserve(size);
      entries_.reserve(size / 32);
    }
    while (true) {
      errno = 0;
      const dirent* entry = readdir(folder_);
      if (entry == nullptr && errno != 0) return LastError("list", path_);
      if (entry == nullptr) break;
      const std::string_view name = entry->d_name;
      if (name == "." || name == "..") continue;
      entries_.push_back(
          {entry->d_ino, static_cast<std::uint32_t>(names_.size()), static_cast<std::uint32_t>(name.size())});
      names_.append(name).push_back('\0');
    }
    // Inodes lie in the order of their numbers, on disk and largely in the kernel's memory.
    std::sort(entries_.begin(), entries_.end(),
              [](const Entry& a, const Entry& b) { return a.inode < b.inode; });
    return {};
  }

  std::size_t Count() const override { return entries_.size(); }
  std::string_view Name(std::size_t index) const override {
    return {&names_[entries_[index].name_start], entries_[index].name_size};
  }

  Result<FileInfo> Stat(std::size_t index) const override {
    struct stat status {};
    if (fstatat(dirfd(folder_), &names_[entries_[index].name_start], &status, AT_SYMLINK_NOFOLLOW) != 0) {
      return LastError("examine", path_ / Name(index));
    }
    return posix::ToFileInfo(status);
  }

 private:
  struct Entry {
    ino_t inode;
    std::uint32_t name_start;
    std::uint32_t name_size;
  };

  DiskPath path_;
  DIR* folder_;
  std::string names_;  ///< Each ends with a zero.
  std::vector<Entry> entries_;
};

}  // namespace

Result<OpenFile> posix::OpenForReading(const DiskPath& path) {
  // Without O_NONBLOCK, opening a named pipe waits for a writer.
  return AsOpenFile(Descriptor(open(path.Text().c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)), path);
}

Result<OpenFile> posix::AsOpenFile(Descriptor file, const DiskPath& path) {
  struct stat status {};
  if (!file || fstat(file.Number(), &status) != 0) return LastError("read", path);
  if (!S_ISREG(status.st_mode)) return NotFound("cannot read " + path.Text() + ": it is not a file");
  return OpenFile{std::move(file), ToFileInfo(status)};
}

Result<FileInfo> StatFile(const DiskPath& path, Links links) {
  struct stat status {};
  if (fstatat(AT_FDCWD, path.Text().c_str(), &status, links == Links::kFollow ? 0 : AT_SYMLINK_NOFOLLOW) !=
      0) {
    return LastError("examine", path);
  }
  return posix::ToFileInfo(status);
}

Result<FileContent> ReadFile(const DiskPath& path) {
  GALLEY_ASSIGN(const OpenFile file, OpenForReading(path));
  FileContent content{{}, file.info};
  ReserveLarge(content.bytes, file.info.size.bytes);
  content.bytes.resize(file.info.size.bytes);
  std::size_t filled = 0;
  while (filled < content.bytes.size()) {
    const ssize_t count =
        read(file.descriptor.Number(), &content.bytes[filled], content.bytes.size() - filled);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return LastError("read", path);
    if (count == 0) break;
    filled += static_cast<std::size_t>(count);
  }
  content.bytes.resize(filled);
  return content;
}

Result<std::unique_ptr<Mapping>> MapFile(const DiskPath& path) {
  GALLEY_ASSIGN(const OpenFile file, OpenForReading(path));
  return posix::MapWhole(file, path);
}

Result<std::unique_ptr<Mapping>> posix::MapWhole(const OpenFile& file, const DiskPath& path) {
  const std::size_t size = file.info.size.bytes;
  void* address =
      size == 0 ? nullptr : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor.Number(), 0);
  if (address == MAP_FAILED) return LastError("map", path);  // NOLINT(performance-no-int-to-ptr)
  return std::make_unique<PosixMapping>(address, size);
}

Result<std::unique_ptr<FolderListing>> ListFolder(const DiskPath& path) {
  DIR* folder = opendir(path.Text().c_str());
  if (folder == nullptr) return LastError("list", path);
  auto listing = std::make_unique<PosixListing>(path, folder);
  GALLEY_TRY(listing->ReadNames());
  return listing;
}

Result<DiskPath> RealPath(const DiskPath& path) {
  const std::unique_ptr<char, decltype(&std::free)> real(realpath(path.Text().c_str(), nullptr), &std::free);
  if (!real) return LastError("find", path);
  return DiskPath(real.get());
}

}  // namespace galley
