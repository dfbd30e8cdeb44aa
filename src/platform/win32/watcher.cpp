// Windows reports a whole tree, and never that a file was closed. So records from folders that nobody added
// are dropped, and a file that was written is tried until no writer has it.
#include "platform/watcher.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "platform/win32/change_reader.h"
#include "platform/win32/open_file.h"
#include "platform/win32/wide.h"

namespace galley {
namespace {

// While a file is being tried, a program that opens it to write is refused. So it is left alone until those
// that close it and open it again have done so.
constexpr std::chrono::milliseconds kQuietBeforeTrying(30);

bool HasWriter(const DiskPath& path) {
  const win32::Handle file(CreateFileW(win32::SystemPath(path).c_str(), FILE_READ_DATA,
                                       FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
                                       FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
  return !file && GetLastError() == ERROR_SHARING_VIOLATION;
}

std::string_view FolderPart(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? std::string_view() : path.substr(0, slash);
}

class Win32Watcher final : public FolderWatcher {
 public:
  Win32Watcher(DiskPath root, std::unique_ptr<win32::ChangeReader> reader)
      : root_(std::move(root)), reader_(std::move(reader)), thread_([this] { Drain(); }) {}
  Win32Watcher(const Win32Watcher&) = delete;
  Win32Watcher& operator=(const Win32Watcher&) = delete;
  ~Win32Watcher() override {
    reader_->Stop();
    thread_.join();
  }

  Status Add(std::string_view folder) override {
    const std::lock_guard lock(mutex_);
    if (is_broken_) {
      return Error{ErrorCode::kSystem, "the system no longer reports changes in " + root_.Text(),
                   "check that its drive is connected, then start again"};
    }
    const Result<FileInfo> info =
        StatFile(root_ / folder, folder.empty() ? Links::kFollow : Links::kDoNotFollow);
    if (info && info->type == FileType::kFolder) folders_.emplace(folder);
    return {};
  }

  std::vector<FileEvent> Wait(std::chrono::milliseconds timeout) override {
    const Clock::time_point end = Clock::now() + timeout;
    std::unique_lock lock(mutex_);
    while (true) {
      const Clock::time_point next_try = TryUnfinished();
      if (!events_.empty() || is_interrupted_ || Clock::now() >= end) return std::exchange(events_, {});
      changed_.wait_until(lock, std::min(end, next_try));
    }
  }

  void Interrupt() override {
    const std::lock_guard lock(mutex_);
    is_interrupted_ = true;
    changed_.notify_all();
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Type = FileEvent::Type;

  /// A cook writes in the tree too. With a thread of its own, that does not overflow the system's buffer
  /// while the caller is busy.
  void Drain() {
    while (const std::optional<std::vector<win32::ChangeRecord>> records = reader_->Next()) {
      const std::lock_guard lock(mutex_);
      for (const win32::ChangeRecord& record : *records) Translate(record.action, LongName(record.path));
      if (!events_.empty()) changed_.notify_all();
    }
    const std::lock_guard lock(mutex_);
    is_broken_ = true;
    events_.push_back({Type::kOverflow});
    changed_.notify_all();
  }

  /// A program that opened a file by its 8.3 name is reported by that.
  std::string LongName(const std::string& path) const {
    if (path.find('~') == std::string::npos) return path;
    const std::wstring given = win32::SystemPath(root_ / path);
    const DiskPath whole = win32::FromSystemPath(win32::FilledBy(
        [&](wchar_t* into, DWORD size) { return GetLongPathNameW(given.c_str(), into, size); }));
    const std::string prefix = root_.Text().ends_with('/') ? root_.Text() : root_.Text() + '/';
    return whole.Text().starts_with(prefix) ? whole.Text().substr(prefix.size()) : path;
  }

  void Translate(DWORD action, const std::string& path) {
    if (action == 0) return events_.push_back({Type::kOverflow});
    if (action == FILE_ACTION_MODIFIED) return NoteWrite(path);
    const std::string gone = std::exchange(last_gone_, {});
    if (!folders_.contains(FolderPart(path))) return;
    if (action == FILE_ACTION_REMOVED || action == FILE_ACTION_RENAMED_OLD_NAME) return NoteGone(path);

    // A move to another folder is reported as a removal and an addition.
    const bool is_renamed = action == FILE_ACTION_RENAMED_NEW_NAME;
    const bool is_moved = gone != path && DiskPath(gone).Name() == DiskPath(path).Name();
    const Result<FileInfo> info = StatFile(root_ / path, Links::kDoNotFollow);
    const FileType found = info ? info->type : FileType::kFile;
    const Type type = is_renamed                 ? Type::kWritten
                      : found == FileType::kFile ? Type::kWriting
                                                 : Type::kAppeared;
    if (type == Type::kWriting) unfinished_[path] = Clock::now() + kQuietBeforeTrying;
    events_.push_back({type, path, found == FileType::kFolder, is_renamed || is_moved ? gone : ""});
  }

  void NoteWrite(const std::string& path) {
    if (!folders_.contains(FolderPart(path)) || folders_.contains(path)) return;
    // A folder is reported for each change within it.
    if (!unfinished_.contains(path)) {
      const Result<FileInfo> info = StatFile(root_ / path, Links::kDoNotFollow);
      if (info && info->type == FileType::kFolder) return;
    }
    unfinished_[path] = Clock::now() + kQuietBeforeTrying;
    events_.push_back({Type::kWriting, path});
  }

  void NoteGone(const std::string& path) {
    const bool is_folder = folders_.erase(path) > 0;
    // '0' comes just after '/'.
    folders_.erase(folders_.lower_bound(path + '/'), folders_.lower_bound(path + '0'));
    unfinished_.erase(path);
    last_gone_ = path;
    events_.push_back({Type::kGone, path, is_folder});
  }

  /// Returns when the next is due.
  Clock::time_point TryUnfinished() {
    const Clock::time_point now = Clock::now();
    Clock::time_point next = Clock::time_point::max();
    for (auto file = unfinished_.begin(); file != unfinished_.end();) {
      auto& [path, due] = *file;
      if (due <= now && !HasWriter(root_ / path)) {
        events_.push_back({Type::kWritten, path});
        file = unfinished_.erase(file);
        continue;
      }
      if (due <= now) due = now + kQuietBeforeTrying;
      next = std::min(next, due);
      ++file;
    }
    return next;
  }

  DiskPath root_;
  std::unique_ptr<win32::ChangeReader> reader_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<std::string, std::less<>> folders_;
  std::map<std::string, Clock::time_point> unfinished_;  ///< And when to try each.
  std::string last_gone_;
  std::vector<FileEvent> events_;
  bool is_interrupted_ = false;
  bool is_broken_ = false;
  std::thread thread_;
};

}  // namespace

Result<std::unique_ptr<FolderWatcher>> FolderWatcher::Open(DiskPath root) {
  auto reader = std::make_unique<win32::ChangeReader>(root);
  if (!reader->IsReading()) return win32::LastError("watch", root);
  if (Result<DiskPath> real = RealPath(root)) root = *std::move(real);
  return std::make_unique<Win32Watcher>(std::move(root), std::move(reader));
}

}  // namespace galley
