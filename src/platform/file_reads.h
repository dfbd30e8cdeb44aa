// Many reads from open files at once.
#pragma once

#include <optional>
#include <span>

#include "galley/mounts.h"
#include "platform/files.h"

namespace galley {

/// Stays the file that was opened, even if its name is given to another. Safe on several threads at once.
class ReadableFile {
 public:
  static Result<std::unique_ptr<ReadableFile>> Open(const DiskPath& path);

  /// Opens again a file that the program has open already.
  static Result<std::unique_ptr<ReadableFile>> Duplicate(NativeFile file);
  virtual ~ReadableFile() = default;

  virtual ByteSize Size() const = 0;
  virtual Result<std::unique_ptr<Mapping>> Map() const = 0;

  /// Fills `into` from `offset`. A file that ends too soon is an error.
  virtual Status Read(std::uint64_t offset, std::span<std::uint8_t> into) const = 0;

  /// Returns nothing if the system cannot read the file by itself. A `BatchReader` then calls `Read`.
  virtual std::optional<NativeFile> Native() const { return std::nullopt; }
};

struct FileRead {
  const ReadableFile* file = nullptr;
  std::uint64_t offset = 0;
  std::span<std::uint8_t> into;
  Status outcome;  ///< A file that ends too soon is an error.

  /// Reads what is left after the first `done` bytes, and sets the outcome.
  void Finish(std::size_t done) { outcome = file->Read(offset + done, into.subspan(done)); }
};

enum class ReadMethod : std::uint8_t { kOneByOne, kAllAtOnce };

/// One thread at a time.
class BatchReader {
 public:
  /// kAllAtOnce is io_uring, or on Windows overlapped reads. Where the build, the kernel or a sandbox lacks
  /// it, reads go one by one.
  static std::unique_ptr<BatchReader> Make(ReadMethod wanted);
  virtual ~BatchReader() = default;

  virtual ReadMethod Method() const = 0;

  /// Returns when each has its outcome.
  virtual void Read(std::span<FileRead> reads) = 0;
};

/// For part of a Mapping: reads it from the disk now, or lets the memory go. The bytes stay valid either way.
void PageIn(ByteSpan mapped);
void PageOut(ByteSpan mapped);

}  // namespace galley
