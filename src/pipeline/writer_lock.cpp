#include "pipeline/writer_lock.h"

#include <thread>

#include "base/try.h"
#include "pipeline/project_folders.h"
#include "platform/reserved_folder.h"
#include "platform/system.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

constexpr std::string_view kPlatformLockPrefix = "lock-";

struct WriterLock final : FileLock {
  explicit WriterLock(const DiskPath& root) : folder(root) {}

  ReservedFolder folder;
  std::unique_ptr<FileLock> project;
  std::unique_ptr<FileLock> platform;
};

DiskPath PlatformLockPath(const DiskPath& root, std::string_view platform) {
  return root / kStateFolder / std::string(kPlatformLockPrefix).append(platform);
}

DiskPath WatchMarkPath(const DiskPath& root, const PlatformName& platform) {
  return root / kStateFolder / std::string("watching-").append(ToString(platform));
}

bool IsHeldByAnother(const Result<std::unique_ptr<FileLock>>& lock) {
  return !lock && lock.GetError().code == ErrorCode::kBusy;
}

Error HeldBy(const std::string& subject, const std::string& holder, std::string_view rule) {
  return {ErrorCode::kBusy, subject + " is held by " + (holder.empty() ? "another process" : holder),
          std::string(rule) + ": let that one finish, or stop it"};
}

/// Describes the writer of some platform other than `except`, if there is one. The caller has the turn to
/// edit.
std::optional<std::string> FindWriter(const DiskPath& root, std::string_view except) {
  for (const std::string& platform : PlatformsWithStateFile(root, kPlatformLockPrefix, "")) {
    if (platform == except) continue;
    const auto lock = FileLock::Take(PlatformLockPath(root, platform), "", LockMode::kShared);
    if (IsHeldByAnother(lock)) return lock.GetError().message;
  }
  return std::nullopt;
}

/// Keeps .galley out of git even where `galley init` was never run.
void HideStateFromGit(const DiskPath& root) {
  const DiskPath file = root / kStateFolder / ".gitignore";
  if (!StatFile(file)) (void)WriteFile(file, AsBytes("*\n"), WriteMode::kCreate);
}

}  // namespace

Result<std::unique_ptr<FileLock>> LockPlatform(const DiskPath& root, const PlatformName& platform) {
  GALLEY_ASSIGN(const auto turn, TakeTurnToEdit(root));
  auto held = std::make_unique<WriterLock>(root);

  auto project = FileLock::Take(LockPath(root), "", LockMode::kShared);
  if (IsHeldByAnother(project))
    return HeldBy("this project", project.GetError().message, "nothing can cook while `galley gc` runs");
  GALLEY_ASSIGN(held->project, std::move(project));

  auto own = FileLock::Take(PlatformLockPath(root, ToString(platform)), DescribeThisProcess());
  if (IsHeldByAnother(own)) {
    return HeldBy(std::string("the platform ").append(ToString(platform)), own.GetError().message,
                  "each platform has one writer at a time");
  }
  GALLEY_ASSIGN(held->platform, std::move(own));
  HideStateFromGit(root);
  return held;
}

Result<std::unique_ptr<FileLock>> LockWholeProject(const DiskPath& root) {
  GALLEY_ASSIGN(const auto turn, TakeTurnToEdit(root));
  auto held = std::make_unique<WriterLock>(root);
  auto project = FileLock::Take(LockPath(root), DescribeThisProcess());
  if (IsHeldByAnother(project)) {
    return HeldBy("this project", FindWriter(root, "").value_or(project.GetError().message),
                  "this command needs the whole project to itself");
  }
  GALLEY_ASSIGN(held->project, std::move(project));
  HideStateFromGit(root);
  return held;
}

Result<std::unique_ptr<FileLock>> LockAgainstCollection(const DiskPath& root) {
  GALLEY_ASSIGN(const auto turn, TakeTurnToEdit(root));
  return FileLock::Take(LockPath(root), "", LockMode::kShared);
}

bool IsAnotherPlatformWritten(const DiskPath& root, const PlatformName& own) {
  if (!StatFile(root / kStateFolder)) return false;
  const auto turn = TakeTurnToEdit(root);
  return turn && FindWriter(root, ToString(own));
}

Result<std::unique_ptr<FileLock>> TakeTurnToEdit(const DiskPath& root) {
  constexpr int kTries = 15000;
  GALLEY_TRY(CreateFolders(root / kStateFolder));
  for (int tried = 1;; ++tried, std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    auto lock = FileLock::Take(root / kStateFolder / "edit-lock",
                               "a source is being edited by " + DescribeThisProcess());
    if (!IsHeldByAnother(lock) || tried == kTries) return lock;
  }
}

Result<std::unique_ptr<FileLock>> MarkWatched(const DiskPath& root, const PlatformName& platform) {
  GALLEY_ASSIGN(const auto turn, TakeTurnToEdit(root));
  return FileLock::Take(WatchMarkPath(root, platform), "");
}

Result<bool> IsWatched(const DiskPath& root, const PlatformName& platform) {
  GALLEY_ASSIGN(const auto turn, TakeTurnToEdit(root));
  return IsHeldByAnother(FileLock::Take(WatchMarkPath(root, platform), ""));
}

DiskPath LockPath(const DiskPath& root) {
  return root / kStateFolder / "lock";
}

}  // namespace galley
