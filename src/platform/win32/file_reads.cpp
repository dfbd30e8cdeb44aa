#include "platform/file_reads.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/try.h"
#include "platform/win32/open_file.h"

namespace galley {
namespace {

class Win32File final : public ReadableFile {
 public:
  Win32File(win32::OpenFile file, DiskPath path) : file_(std::move(file)), path_(std::move(path)) {}

  ByteSize Size() const override { return file_.info.size; }
  Result<std::unique_ptr<Mapping>> Map() const override {
    return win32::MapWhole(file_.handle, Size(), path_);
  }
  std::optional<NativeFile> Native() const override { return std::bit_cast<NativeFile>(file_.handle.Get()); }
  Status Read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
    if (into.empty()) return {};
    GALLEY_ASSIGN(const std::size_t count, win32::ReadAt(file_.handle, path_, offset, into));
    return count == into.size() ? Status() : Invalid(path_.Text() + " is cut short");
  }

 private:
  win32::OpenFile file_;
  DiskPath path_;
};

HANDLE HandleOf(NativeFile file) {
  return std::bit_cast<HANDLE>(file);
}

class OverlappedReader final : public BatchReader {
 public:
  explicit OverlappedReader(ReadMethod method) : method_(method) {
    if (method == ReadMethod::kAllAtOnce) std::generate(events_.begin(), events_.end(), win32::MakeEvent);
  }

  ReadMethod Method() const override { return method_; }

  void Read(std::span<FileRead> reads) override {
    for (std::size_t first = 0; first < reads.size(); first += kDepth) {
      const std::span<FileRead> some = reads.subspan(first, std::min(kDepth, reads.size() - first));
      std::array<OVERLAPPED, kDepth> requests{};
      std::array<bool, kDepth> began{};
      for (std::size_t i = 0; i < some.size(); ++i) began[i] = Begin(some[i], events_[i], requests[i]);
      // A short read goes on, and a failed one is tried again for its reason.
      for (std::size_t i = 0; i < some.size(); ++i) {
        DWORD done = 0;
        if (began[i] && !GetOverlappedResult(HandleOf(*some[i].file->Native()), &requests[i], &done, TRUE))
          done = 0;
        some[i].Finish(done);
      }
    }
  }

 private:
  static constexpr std::size_t kDepth = 64;

  static bool Begin(const FileRead& read, const win32::Handle& event, OVERLAPPED& request) {
    if (!event || !read.file->Native()) return false;
    request.Offset = static_cast<DWORD>(read.offset);
    request.OffsetHigh = static_cast<DWORD>(read.offset >> 32U);
    request.hEvent = event.Get();
    const auto size = static_cast<DWORD>(std::min(read.into.size(), win32::kMostAtOnce));
    return ::ReadFile(HandleOf(*read.file->Native()), read.into.data(), size, nullptr, &request) ||
           GetLastError() == ERROR_IO_PENDING;
  }

  ReadMethod method_;
  std::array<win32::Handle, kDepth> events_;  ///< A read with none is left to be done by itself.
};

}  // namespace

Result<std::unique_ptr<ReadableFile>> ReadableFile::Open(const DiskPath& path) {
  // The system lets only one thread at a time use a handle that is not overlapped.
  GALLEY_ASSIGN(win32::OpenFile file, win32::OpenForReading(path, FILE_FLAG_OVERLAPPED));
  return std::make_unique<Win32File>(std::move(file), path);
}

Result<std::unique_ptr<ReadableFile>> ReadableFile::Duplicate(NativeFile file) {
  // Unlike DuplicateHandle, this gives a handle that is overlapped and has a file position of its own.
  const DiskPath name("the open file");
  GALLEY_ASSIGN(win32::OpenFile own,
                win32::AsOpenFile(win32::Handle(ReOpenFile(HandleOf(file), GENERIC_READ, win32::kShareAll,
                                                           FILE_FLAG_OVERLAPPED)),
                                  name));
  return std::make_unique<Win32File>(std::move(own), name);
}

std::unique_ptr<BatchReader> BatchReader::Make(ReadMethod wanted) {
  return std::make_unique<OverlappedReader>(wanted);
}

void PageIn(ByteSpan mapped) {
  if (mapped.empty()) return;
  WIN32_MEMORY_RANGE_ENTRY range{const_cast<std::uint8_t*>(mapped.data()), mapped.size()};
  PrefetchVirtualMemory(GetCurrentProcess(), 1, &range, 0);
  // That asks for large reads, but does not wait for them.
  constexpr std::size_t kPage = 4096;
  const volatile std::uint8_t* bytes = mapped.data();
  for (std::size_t at = 0; at < mapped.size() + kPage; at += kPage) {
    [[maybe_unused]] const std::uint8_t touched = bytes[std::min(at, mapped.size() - 1)];
  }
}

void PageOut(ByteSpan mapped) {
  // Unlocking pages that are not locked takes them out of the working set.
  VirtualUnlock(const_cast<std::uint8_t*>(mapped.data()), mapped.size());
}

}  // namespace galley
