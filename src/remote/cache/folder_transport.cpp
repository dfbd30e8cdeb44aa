// A network share answers each call as slowly as a server does, so each transfer in flight has a thread. Such
// a call may never return, so nothing joins those threads.
#include <condition_variable>
#include <deque>

#include "platform/files.h"
#include "remote/cache/object.h"
#include "remote/cache/transport.h"
#include "steps/guarded.h"

namespace galley::remote {
namespace {

struct SharedFolder {
  using Type = TransferOutcome::Type;

  /// Only the last name of its path is ever made, so that a wrong path does not become a cache of one.
  bool IsThere() const { return StatFile(folder) || (may_be_new && StatFile(folder.Parent())); }

  static TransferOutcome NotThere() {
    return {Type::kLastingFault, {}, "is not there", "mount the share, or correct the path"};
  }

  TransferOutcome Read(const Transfer& transfer) const {
    const Result<FileInfo> info = StatFile(folder / transfer.path);
    if (info && transfer.type == Transfer::Type::kProbe)
      return {info->type == FileType::kFile && info->size >= kObjectHeaderSize ? Type::kDone : Type::kAbsent};
    if (info && (info->size > transfer.limit || info->type != FileType::kFile)) return {Type::kAbsent};
    Result<FileContent> file = info ? ReadFile(folder / transfer.path) : info.GetError();
    if (file) return {Type::kDone, std::move(file->bytes)};
    if (file.GetError().code != ErrorCode::kNotFound)
      return {Type::kUnreachable,
              {},
              "cannot be read (" + file.GetError().message + ')',
              "check its permissions"};
    return IsThere() ? TransferOutcome{Type::kAbsent} : NotThere();
  }

  TransferOutcome Write(const Transfer& transfer) const {
    if (!IsThere()) return NotThere();
    const DiskPath path = folder / transfer.path;
    const Status made = CreateFolders(path.Parent());
    const Result<FileInfo> written =
        made ? WriteFile(path, *transfer.body, WriteMode::kReplace) : made.GetError();
    if (written) return {};
    return {Type::kUnreachable,
            {},
            "cannot be written (" + written.GetError().message + ')',
            "check its permissions and its free space, or use --cache-mode read-only"};
  }

  void Serve() {
    for (std::unique_lock lock(mutex);; lock.lock()) {
      ++idle;
      has_news.wait(lock, [&] { return is_closed || !waiting.empty(); });
      --idle;
      if (is_closed) return;
      const auto [transfer, done] = std::move(waiting.front());
      waiting.pop_front();
      lock.unlock();
      Result<TransferOutcome> outcome = Guarded([&, &each = transfer]() -> Result<TransferOutcome> {
        return each.type == Transfer::Type::kUpload ? Write(each) : Read(each);
      });
      if (outcome && transfer.moved)
        *transfer.moved += transfer.body ? transfer.body->size() : outcome->bytes.size();
      done(outcome ? *std::move(outcome) : TransferOutcome{Type::kAbsent});
    }
  }

  DiskPath folder;
  bool may_be_new = false;
  std::mutex mutex;
  std::condition_variable has_news;
  std::deque<std::pair<Transfer, Transport::Done>> waiting;
  std::size_t idle = 0;
  bool is_closed = false;
};

class FolderTransport final : public Transport {
 public:
  FolderTransport(DiskPath folder, bool may_be_new) {
    shared_->folder = std::move(folder);
    shared_->may_be_new = may_be_new;
  }

  ~FolderTransport() override {
    const std::lock_guard lock(shared_->mutex);
    shared_->is_closed = true;
    shared_->has_news.notify_all();
  }

  std::string Location() const override { return shared_->folder.Text(); }

  void Start(Transfer transfer, Done done) override {
    const std::lock_guard lock(shared_->mutex);
    shared_->waiting.emplace_back(std::move(transfer), std::move(done));
    shared_->has_news.notify_one();
    if (shared_->waiting.size() <= shared_->idle || threads_ == kMostThreads) return;
    ++threads_;
    std::thread([shared = shared_] { shared->Serve(); }).detach();
  }

 private:
  static constexpr std::size_t kMostThreads = 160;

  std::shared_ptr<SharedFolder> shared_ = std::make_shared<SharedFolder>();
  std::size_t threads_ = 0;
};

}  // namespace

std::unique_ptr<Transport> MakeFolderTransport(DiskPath folder, bool may_be_new) {
  return std::make_unique<FolderTransport>(std::move(folder), may_be_new);
}

}  // namespace galley::remote
