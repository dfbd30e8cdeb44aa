#include "pipeline/watch/project_folder.h"

#include <thread>

#include "pipeline/files/stamp.h"
#include "pipeline/writer_lock.h"
#include "platform/system.h"

namespace galley {
namespace {

using namespace std::chrono_literals;

constexpr auto kSettleTime = 500ms;

// A log in the project may be written for good, so writes to the same files delay things only this long.
constexpr auto kLongestWaitForWrites = 10s;

/// Sums over all that is in a folder and below it, hidden files included.
struct FolderSurvey {
  std::uint64_t entries = 0;
  std::uint64_t stamps = 0;

  friend bool operator==(const FolderSurvey&, const FolderSurvey&) = default;
};

/// Nothing if `root` cannot be listed.
std::optional<FolderSurvey> SurveyFolder(const DiskPath& root) {
  FolderSurvey survey;
  for (std::vector<DiskPath> unlisted = {root}; !unlisted.empty();) {
    const DiskPath folder = std::move(unlisted.back());
    unlisted.pop_back();
    const auto listing = ListFolder(folder);
    if (!listing && folder == root) return std::nullopt;
    for (std::size_t i = 0; listing && i < (*listing)->Count(); ++i) {
      const Result<FileInfo> info = (*listing)->Stat(i);
      if (!info) continue;
      ++survey.entries;
      survey.stamps += static_cast<std::uint64_t>(StampOf(*info));
      if (info->type == FileType::kFolder) unlisted.push_back(folder / (*listing)->Name(i));
    }
  }
  return survey;
}

}  // namespace

DiskPath PathAsGiven(const DiskPath& written, const DiskPath& root) {
  if (written.IsAbsolute()) return written;
  // A shell sets PWD to the current folder with its links kept, but another parent may have left it out of
  // date.
  DiskPath start(EnvironmentVariable("PWD").value_or(""));
  if (!start.IsAbsolute() || IdentityOf(start) != IdentityOf(DiskPath("."))) {
    const Result<DiskPath> current = RealPath(DiskPath("."));
    start = current ? *current : root;
  }
  // The path must not lead through the current folder on its way up, since that folder may be deleted.
  std::string_view rest = written.Text();
  while (rest == ".." || rest.starts_with("../")) {
    start = start.Parent();
    rest.remove_prefix(std::min<std::size_t>(rest.size(), 3));
  }
  // With nothing written, the project is the current folder or one above it.
  while (written.IsEmpty() && IdentityOf(start) != IdentityOf(root) && start.Parent() != start)
    start = start.Parent();
  return IdentityOf(start / rest) == IdentityOf(root) ? start / rest : root;
}

void OpenedFolder::NoteLock() {
  lock_ = IdentityOf(LockPath(root_));
}

OpenedFolder::Fate OpenedFolder::Check() const {
  // The writer reaches its files by `root_`, which leads nowhere once a link's target has been renamed.
  if (!folder_ || IdentityOf(given_) != folder_ || IdentityOf(root_) != folder_) return Fate::kReplaced;
  return lock_ && IdentityOf(LockPath(root_)) == lock_ ? Fate::kSame : Fate::kLockLost;
}

bool AwaitSettledFolder(const DiskPath& given, const std::function<bool()>& should_stop) {
  using Clock = std::chrono::steady_clock;
  std::optional<FolderSurvey> before;
  Clock::time_point entries_last_changed;
  for (; !should_stop(); std::this_thread::sleep_for(kSettleTime)) {
    const std::optional<FolderSurvey> now = SurveyFolder(given);
    if (!now || !before || now->entries != before->entries) entries_last_changed = Clock::now();
    if (now && (now == before || Clock::now() - entries_last_changed > kLongestWaitForWrites)) return true;
    before = now;
  }
  return false;
}

}  // namespace galley
