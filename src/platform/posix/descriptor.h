// What the POSIX implementations share.
#pragma once

#include <sys/stat.h>

#include <string_view>
#include <utility>

#include "platform/files.h"

namespace galley::posix {

/// Owns a file descriptor. Negative means none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int Number() const { return number_; }

 private:
  int number_;
};

/// "cannot <action> <path>: <what errno says>".
Error LastError(std::string_view action, const DiskPath& path);

FileInfo ToFileInfo(const struct stat& status);

/// Each returns false on failure, with the cause in errno.
bool WriteAll(const Descriptor& file, ByteSpan bytes);
bool Sync(const Descriptor& file);

/// Fills `into` from `offset`. A file that ends too soon is an error, which names `path`.
Status ReadAll(const Descriptor& file, const DiskPath& path, std::uint64_t offset,
               std::span<std::uint8_t> into);

/// Gives `file` the permissions of `replaced`, if that exists.
void KeepPermissions(const DiskPath& replaced, const Descriptor& file);

struct OpenFile {
  Descriptor descriptor;
  FileInfo info;
};

/// Fails unless `file` is a regular file. If it is none at all, the cause must be in errno.
Result<OpenFile> AsOpenFile(Descriptor file, const DiskPath& path);

Result<OpenFile> OpenForReading(const DiskPath& path);
Result<std::unique_ptr<Mapping>> MapWhole(const OpenFile& file, const DiskPath& path);

}  // namespace galley::posix
