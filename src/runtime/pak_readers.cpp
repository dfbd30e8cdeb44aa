// The readers of paks that galley supplies, and the file that stands for any reader.
#include "runtime/pak_readers.h"

#include <algorithm>

#include "base/byte_io.h"
#include "base/try.h"

namespace galley {
namespace {

class MemoryPak final : public PakReader {
 public:
  MemoryPak(ByteSpan bytes, std::shared_ptr<const void> owner) : bytes_(bytes), owner_(std::move(owner)) {}

  ByteSize Size() const override { return {bytes_.size()}; }
  Status Read(std::uint64_t offset, std::span<std::uint8_t> out) const override {
    std::ranges::copy(bytes_.subspan(static_cast<std::size_t>(offset), out.size()), out.begin());
    return {};
  }

 private:
  ByteSpan bytes_;
  std::shared_ptr<const void> owner_;
};

class FileRangePak final : public PakReader {
 public:
  FileRangePak(std::unique_ptr<ReadableFile> file, std::uint64_t start, ByteSize size)
      : file_(std::move(file)), start_(start), size_(size) {}

  ByteSize Size() const override { return size_; }
  Status Read(std::uint64_t offset, std::span<std::uint8_t> out) const override {
    return file_->Read(start_ + offset, out);
  }

 private:
  std::unique_ptr<ReadableFile> file_;
  std::uint64_t start_;
  ByteSize size_;
};

class ReaderFile final : public ReadableFile {
 public:
  explicit ReaderFile(std::shared_ptr<const PakReader> reader)
      : reader_(std::move(reader)), size_(reader_->Size()) {}

  ByteSize Size() const override { return size_; }
  Result<std::unique_ptr<Mapping>> Map() const override {
    return Unsupported("a PakReader cannot be mapped");
  }
  Status Read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
    if (!InBounds(offset, into.size(), size_.bytes)) return Invalid("the pak is cut short");
    return into.empty() ? Status() : reader_->Read(offset, into);
  }

 private:
  std::shared_ptr<const PakReader> reader_;
  ByteSize size_;
};

}  // namespace

std::shared_ptr<const PakReader> PakInMemory(ByteSpan bytes, std::shared_ptr<const void> owner) {
  return std::make_shared<MemoryPak>(bytes, std::move(owner));
}

Result<std::shared_ptr<const PakReader>> PakInFile(NativeFile file, std::uint64_t offset, ByteSize size) {
  GALLEY_ASSIGN(std::unique_ptr<ReadableFile> own, ReadableFile::Duplicate(file));
  if (!InBounds(offset, size.bytes, own->Size().bytes)) {
    return Invalid("a pak of " + std::to_string(size.bytes) + " bytes at offset " + std::to_string(offset) +
                   " does not fit in the open file, which has " + std::to_string(own->Size().bytes) +
                   " bytes");
  }
  return std::make_shared<FileRangePak>(std::move(own), offset, size);
}

std::unique_ptr<ReadableFile> runtime::FileOfReader(std::shared_ptr<const PakReader> reader) {
  return std::make_unique<ReaderFile>(std::move(reader));
}

}  // namespace galley
