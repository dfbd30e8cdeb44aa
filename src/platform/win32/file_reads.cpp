#include "platform/file_reads.h"

#include <algorithm>
#include <array>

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
  HANDLE Get() const { return file_.handle.Get(); }

  /// Reads what is left after the first `done` bytes.
  Status Finish(const FileRead& read, std::size_t done) const {
    if (done == read.into.size()) return {};
    GALLEY_ASSIGN(const std::size_t count,
                  win32::ReadAt(file_.handle, path_, read.offset + done, read.into.subspan(done)));
    return done + count == read.into.size() ? Status() : Invalid(path_.Text() + " is cut short");
  }

 private:
  win32::OpenFile file_;
  DiskPath path_;
};

const Win32File& FileOf(const FileRead& read) {
  return static_cast<const Win32File&>(*read.file);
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
        if (began[i] && !GetOverlappedResult(FileOf(some[i]).Get(), &requests[i], &done, TRUE)) done = 0;
        some[i].outcome = FileOf(some[i]).Finish(some[i], done);
      }
    }
  }

 private:
  static constexpr std::size_t kDepth = 64;

  static bool Begin(const FileRead& read, const win32::Handle& event, OVERLAPPED& request) {
    if (!event) return false;
    request.Offset = static_cast<DWORD>(read.offset);
    request.OffsetHigh = static_cast<DWORD>(read.offset >> 32U);
    request.hEvent = event.Get();
    const auto size = static_cast<DWORD>(std::min(read.into.size(), win32::kMostAtOnce));
    return ::ReadFile(FileOf(read).Get(), read.into.data(), size, nullptr, &request) ||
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
