#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <unordered_map>

#include "platform/posix/descriptor.h"
#include "platform/watcher.h"

namespace galley {
namespace {

using posix::Descriptor;
using Type = FileEvent::Type;

constexpr std::uint32_t kWanted = IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVED_FROM |
                                  IN_MOVED_TO | IN_DELETE | IN_ONLYDIR | IN_DONT_FOLLOW | IN_EXCL_UNLINK;

class InotifyWatcher final : public FolderWatcher {
 public:
  InotifyWatcher(DiskPath root, Descriptor events, Descriptor interrupt)
      : root_(std::move(root)), events_(std::move(events)), interrupt_(std::move(interrupt)) {}

  Status Add(std::string_view folder) override {
    // Held across the call, so that no event is read before its watch is known.
    const std::lock_guard lock(mutex_);
    const int watch = inotify_add_watch(events_.Number(), (root_ / folder).Text().c_str(), kWanted);
    if (watch >= 0) folders_[watch] = folder;
    if (watch >= 0 || (errno != ENOSPC && errno != ENOMEM)) return {};
    return Error{ErrorCode::kSystem, "the system's limit on watched folders is reached",
                 "raise it with `sysctl fs.inotify.max_user_watches=524288`"};
  }

  std::vector<FileEvent> Wait(std::chrono::milliseconds timeout) override {
    std::array<pollfd, 2> sources = {{{events_.Number(), POLLIN, 0}, {interrupt_.Number(), POLLIN, 0}}};
    poll(sources.data(), sources.size(), static_cast<int>(timeout.count()));

    std::vector<FileEvent> events;
    const std::lock_guard lock(mutex_);
    const ssize_t size = read(events_.Number(), buffer_.data(), buffer_.size());
    for (const char* at = buffer_.data(); at < buffer_.data() + std::max<ssize_t>(size, 0);) {
      inotify_event event{};
      std::memcpy(&event, at, sizeof(event));
      Translate(event, event.len > 0 ? at + sizeof(event) : "", events);
      at += sizeof(event) + event.len;
    }
    return events;
  }

  void Interrupt() override { eventfd_write(interrupt_.Number(), 1); }

 private:
  void Translate(const inotify_event& event, std::string_view name, std::vector<FileEvent>& events) {
    const auto is = [&](std::uint32_t bits) { return (event.mask & bits) != 0; };
    if (is(IN_Q_OVERFLOW)) events.push_back({Type::kOverflow});
    if (is(IN_IGNORED)) folders_.erase(event.wd);
    const auto folder = folders_.find(event.wd);
    if (folder == folders_.end() || name.empty()) return;

    std::string path = (DiskPath(folder->second) / name).Text();
    if (is(IN_ISDIR) && is(IN_MOVED_FROM)) Forget(path);
    const Type type = is(IN_DELETE | IN_MOVED_FROM)        ? Type::kGone
                      : is(IN_CLOSE_WRITE | IN_MOVED_TO)   ? Type::kWritten
                      : is(IN_ATTRIB)                      ? Type::kTouched
                      : is(IN_MODIFY) || IsEmptyFile(path) ? Type::kWriting
                                                           : Type::kAppeared;
    if (is(IN_MOVED_FROM)) last_rename_ = {event.cookie, path};
    const bool is_rename = is(IN_MOVED_TO) && event.cookie == last_rename_.first;
    events.push_back({type, std::move(path), is(IN_ISDIR), is_rename ? last_rename_.second : ""});
  }

  bool IsEmptyFile(const std::string& path) const {
    const Result<FileInfo> info = StatFile(root_ / path, Links::kDoNotFollow);
    return info && info->type == FileType::kFile && info->size.bytes == 0;
  }

  /// A watch follows its folder, and would report under the old name.
  void Forget(const std::string& moved) {
    const std::string below = moved + '/';
    std::erase_if(folders_, [&](const auto& watch) {
      const bool is_within = watch.second == moved || watch.second.starts_with(below);
      if (is_within) inotify_rm_watch(events_.Number(), watch.first);
      return is_within;
    });
  }

  DiskPath root_;
  Descriptor events_;
  Descriptor interrupt_;
  std::mutex mutex_;
  std::unordered_map<int, std::string> folders_;
  std::pair<std::uint32_t, std::string> last_rename_;
  std::array<char, 1U << 17U> buffer_{};
};

}  // namespace

Result<std::unique_ptr<FolderWatcher>> FolderWatcher::Open(DiskPath root) {
  Descriptor events(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  Descriptor interrupt(events ? eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC) : -1);
  if (!interrupt) {
    Error error = posix::LastError("watch", root);
    error.help = "close other programs that watch files, or raise fs.inotify.max_user_instances";
    return error;
  }
  return std::make_unique<InotifyWatcher>(std::move(root), std::move(events), std::move(interrupt));
}

}  // namespace galley
