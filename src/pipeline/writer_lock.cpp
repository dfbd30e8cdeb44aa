#include "pipeline/writer_lock.h"

#include <thread>

#include "base/try.h"
#include "pipeline/files/scanner.h"
#include "platform/reserved_folder.h"
#include "platform/system.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

struct ProjectLock final : FileLock {
  explicit ProjectLock(const DiskPath& root) : folder(root) {}

  ReservedFolder folder;
  std::unique_ptr<FileLock> file;
};

}  // namespace

Result<std::unique_ptr<FileLock>> LockProject(const DiskPath& root) {
  const DiskPath state = root / kStateFolder;
  GALLEY_TRY(CreateFolders(state));
  auto held = std::make_unique<ProjectLock>(root);
  auto lock = FileLock::Take(LockPath(root), DescribeThisProcess());
  if (!lock && lock.GetError().code == ErrorCode::kBusy) {
    const std::string& holder = lock.GetError().message;
    return Error{ErrorCode::kBusy, "this project is held by " + (holder.empty() ? "another process" : holder),
                 "a project has one writer at a time: let that one finish, or stop it"};
  }
  GALLEY_ASSIGN(held->file, std::move(lock));
  // So that the folder stays out of git even where `galley init` was never run.
  if (!StatFile(state / ".gitignore"))
    (void)WriteFile(state / ".gitignore", AsBytes("*\n"), WriteMode::kCreate);
  return held;
}

Result<std::unique_ptr<FileLock>> TakeTurnToEdit(const DiskPath& root) {
  constexpr int kTries = 3000;
  GALLEY_TRY(CreateFolders(root / kStateFolder));
  for (int tried = 1;; ++tried, std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    auto lock = FileLock::Take(root / kStateFolder / "edit-lock",
                               "a source is being edited by " + DescribeThisProcess());
    if (lock || lock.GetError().code != ErrorCode::kBusy || tried == kTries) return lock;
  }
}

// Asking takes the mark for a moment, so each of these has the turn first.
Result<std::unique_ptr<FileLock>> MarkWatched(const DiskPath& root, Platform platform) {
  GALLEY_ASSIGN(const auto turn, TakeTurnToEdit(root));
  return FileLock::Take(root / kStateFolder / "watching", ToString(platform));
}

Result<std::optional<Platform>> WatchedPlatform(const DiskPath& root) {
  GALLEY_ASSIGN(const auto turn, TakeTurnToEdit(root));
  const auto mark = FileLock::Take(root / kStateFolder / "watching", "");
  return mark ? std::nullopt : ParsePlatform(mark.GetError().message);
}

DiskPath LockPath(const DiskPath& root) {
  return root / kStateFolder / "lock";
}

}  // namespace galley
