#include "platform/file_reads.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef GALLEY_HAS_LIBURING
#include <liburing.h>
#endif

#include <algorithm>
#include <cerrno>

#include "base/try.h"
#include "platform/posix/descriptor.h"

namespace galley {
namespace {

class PosixFile final : public ReadableFile {
 public:
  PosixFile(posix::OpenFile file, DiskPath path) : file_(std::move(file)), path_(std::move(path)) {}

  ByteSize Size() const override { return file_.info.size; }
  Result<std::unique_ptr<Mapping>> Map() const override { return posix::MapWhole(file_, path_); }
  std::optional<NativeFile> Native() const override { return NativeFile{file_.descriptor.Number()}; }
  Status Read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
    return posix::ReadAll(file_.descriptor, path_, offset, into);
  }

 private:
  posix::OpenFile file_;
  DiskPath path_;
};

class PlainReader final : public BatchReader {
 public:
  ReadMethod Method() const override { return ReadMethod::kOneByOne; }
  void Read(std::span<FileRead> reads) override {
    for (FileRead& read : reads) read.Finish(0);
  }
};

#ifdef GALLEY_HAS_LIBURING
class RingReader final : public BatchReader {
 public:
  RingReader() : works_(io_uring_queue_init(kDepth, &ring_, 0) == 0) {}
  RingReader(const RingReader&) = delete;
  RingReader& operator=(const RingReader&) = delete;
  ~RingReader() override { Close(); }

  ReadMethod Method() const override { return works_ ? ReadMethod::kAllAtOnce : ReadMethod::kOneByOne; }

  void Read(std::span<FileRead> reads) override {
    for (std::size_t first = 0; first < reads.size(); first += kDepth) {
      const std::span<FileRead> some =
          reads.subspan(first, std::min<std::size_t>(kDepth, reads.size() - first));
      std::array<std::size_t, kDepth> done{};
      if (works_ && some.size() > 1) Submit(some, done);  // A lone read has nothing to overlap with.
      // A short read goes on, and a failed one is tried again for its reason.
      for (std::size_t i = 0; i < some.size(); ++i) some[i].Finish(done[i]);
    }
  }

 private:
  static constexpr unsigned kDepth = 64;

  void Submit(std::span<FileRead> reads, std::span<std::size_t> done) {
    for (std::size_t i = 0; i < reads.size(); ++i) {
      io_uring_sqe* entry = io_uring_get_sqe(&ring_);
      if (const std::optional<NativeFile> file = reads[i].file->Native()) {
        io_uring_prep_read(entry, static_cast<int>(*file), reads[i].into.data(),
                           static_cast<unsigned>(std::min<std::size_t>(reads[i].into.size(), 1U << 30U)),
                           reads[i].offset);
      } else {
        io_uring_prep_nop(entry);
      }
      entry->user_data = i;
    }
    const int submitted = io_uring_submit(&ring_);
    for (int left = submitted; left > 0;) {
      io_uring_cqe* completion = nullptr;
      if (io_uring_wait_cqe(&ring_, &completion) != 0)
        continue;  // A signal. The kernel still has the buffers.
      done[completion->user_data] = static_cast<std::size_t>(std::max(completion->res, 0));
      io_uring_cqe_seen(&ring_, completion);
      --left;
    }
    if (submitted != static_cast<int>(reads.size())) Close();
  }

  void Close() {
    if (std::exchange(works_, false)) io_uring_queue_exit(&ring_);
  }

  io_uring ring_{};
  bool works_;
};
#endif

void Advise(ByteSpan mapped, int advice) {
  static const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(mapped.data()) % page;
  madvise(const_cast<std::uint8_t*>(mapped.data()) - lead, mapped.size() + lead, advice);
}

}  // namespace

Result<std::unique_ptr<ReadableFile>> ReadableFile::Open(const DiskPath& path) {
  GALLEY_ASSIGN(posix::OpenFile file, posix::OpenForReading(path));
  // io_uring would take O_NONBLOCK to mean that only what is in memory is wanted.
  fcntl(file.descriptor.Number(), F_SETFL, 0);
  return std::make_unique<PosixFile>(std::move(file), path);
}

Result<std::unique_ptr<ReadableFile>> ReadableFile::Duplicate(NativeFile file) {
  const DiskPath name("the open file " + std::to_string(static_cast<int>(file)));
  GALLEY_ASSIGN(
      posix::OpenFile own,
      posix::AsOpenFile(posix::Descriptor(fcntl(static_cast<int>(file), F_DUPFD_CLOEXEC, 0)), name));
  return std::make_unique<PosixFile>(std::move(own), name);
}

std::unique_ptr<BatchReader> BatchReader::Make([[maybe_unused]] ReadMethod wanted) {
#ifdef GALLEY_HAS_LIBURING
  if (wanted == ReadMethod::kAllAtOnce) return std::make_unique<RingReader>();
#endif
  return std::make_unique<PlainReader>();
}

void PageIn(ByteSpan mapped) {
#ifdef MADV_POPULATE_READ
  Advise(mapped, MADV_POPULATE_READ);
#else
  Advise(mapped, MADV_WILLNEED);
#endif
}

void PageOut(ByteSpan mapped) {
  Advise(mapped, MADV_DONTNEED);
}

}  // namespace galley
