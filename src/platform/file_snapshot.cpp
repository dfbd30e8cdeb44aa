#include "platform/file_snapshot.h"

#include "base/try.h"
#include "platform/large_pages.h"
#include "platform/system.h"

namespace galley {
namespace {

class Snapshot final : public Mapping {
 public:
  explicit Snapshot(std::size_t size) : pages_(size > 0 ? AllocatePages(size) : nullptr), size_(size) {
    if (pages_ != nullptr) PreferLargePages(pages_, size_);
  }
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot() override {
    if (pages_ != nullptr) FreePages(pages_, size_);
  }

  bool HasMemory() const { return pages_ != nullptr || size_ == 0; }
  std::span<std::uint8_t> Buffer() const { return {static_cast<std::uint8_t*>(pages_), size_}; }
  ByteSpan View() const override { return Buffer(); }

 private:
  void* pages_;
  std::size_t size_;
};

}  // namespace

Result<std::unique_ptr<Mapping>> SnapshotStart(const ReadableFile& file, ByteSize size) {
  auto snapshot = std::make_unique<Snapshot>(static_cast<std::size_t>(size.bytes));
  if (!snapshot->HasMemory())
    return Error{ErrorCode::kSystem, "there is no memory to read " + std::to_string(size.bytes) + " bytes"};
  GALLEY_TRY(file.Read(0, snapshot->Buffer()));
  return snapshot;
}

Result<std::unique_ptr<Mapping>> SnapshotFile(const DiskPath& path) {
  GALLEY_ASSIGN(const auto file, ReadableFile::Open(path));
  return SnapshotStart(*file, file->Size());
}

}  // namespace galley
