#include "platform/folder_update.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <deque>
#include <thread>
#include <vector>

#include "base/try.h"
#include "platform/posix/deferred_signals.h"
#include "platform/posix/descriptor.h"
#include "platform/posix/stand_in_folder.h"

namespace galley {
namespace {

using posix::Descriptor;
using posix::LastError;
using posix::StandInFolder;

/// Ends the temporary names of an update of `folder`, so that the next update can recognise them.
std::string MarkOf(const DiskPath& folder) {
  constexpr std::size_t kLongestMark = 128;
  return "-for-" + std::string(folder.Name().substr(0, kLongestMark));
}

std::string NewTemporaryName(const DiskPath& folder) {
  static std::atomic<std::uint64_t> counter = 0;
  return std::string(kTemporaryPrefix) + std::to_string(getpid()) + '-' + std::to_string(counter++) +
         MarkOf(folder);
}

/// Calls `create(path)` with a temporary name beside `folder`, and if that place is not allowed, with one
/// inside it. Returns the name that worked, or an empty path.
DiskPath CreateTemporary(const DiskPath& folder, const auto& create) {
  for (const DiskPath& place : {folder.Parent(), folder}) {
    errno = 0;
    if (DiskPath path = place / NewTemporaryName(folder); create(path)) return path;
    if (errno == ENOSPC || errno == EDQUOT) break;
  }
  return {};
}

/// Whether `name` is a temporary name that was made by a process which has ended.
bool IsAbandoned(std::string_view name) {
  if (!name.starts_with(kTemporaryPrefix)) return false;
  pid_t process = 0;
  std::from_chars(name.data() + kTemporaryPrefix.size(), name.data() + name.size(), process);
  return process > 0 && kill(process, 0) != 0 && errno == ESRCH;
}

void RemoveLeftovers(const DiskPath& folder, std::string_view suffix) {
  const std::string mark = MarkOf(folder);
  for (const DiskPath& place : {folder.Parent(), folder}) {
    const auto listing = ListFolder(place);
    for (std::size_t i = 0; listing && i < (*listing)->Count(); ++i) {
      const std::string_view name = (*listing)->Name(i);
      if (!IsAbandoned(name)) continue;
      const Result<FileInfo> info = (*listing)->Stat(i);
      const bool is_ours = place != folder && name.ends_with(mark);
      if (info && info->type == FileType::kFolder) {
        if (is_ours) StandInFolder::RemoveLeftover(folder, place / name, suffix);
      } else if (is_ours || place == folder) {
        (void)RemoveFile(place / name);
      }
    }
  }
}

/// Makes two commits to one folder take turns, for as long as the result lives. The lock is on the parent,
/// because the folder itself may be exchanged. The wait is bounded, because a script that runs galley may
/// hold a lock on that parent for its own reasons.
Descriptor TakeTurn(const DiskPath& folder) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  Descriptor parent(open(folder.Parent().Text().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  while (parent && flock(parent.Number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
         std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return parent;
}

bool IsOnSameDevice(const DiskPath& a, const DiskPath& b) {
  struct stat first {};
  struct stat second {};
  return stat(a.Text().c_str(), &first) == 0 && stat(b.Text().c_str(), &second) == 0 &&
         first.st_dev == second.st_dev;
}

class PosixDraft final : public DraftFile {
 public:
  explicit PosixDraft(DiskPath folder) : folder_(std::move(folder)) {}
  PosixDraft(const PosixDraft&) = delete;
  PosixDraft& operator=(const PosixDraft&) = delete;
  ~PosixDraft() override { DropTemporaryName(); }

  /// Some file systems cannot make a file with no name. There the draft has a temporary one from the start.
  Status Open() {
    constexpr mode_t kMode = 0666;
    file_ = Descriptor(open(folder_.Text().c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, kMode));
    if (file_ && access(PathInProc().c_str(), F_OK) == 0) return {};
    temporary_ = CreateTemporary(folder_, [&](const DiskPath& path) {
      if (!IsOnSameDevice(path.Parent(), folder_)) return false;
      file_ = Descriptor(open(path.Text().c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, kMode));
      return static_cast<bool>(file_);
    });
    return temporary_.IsEmpty() ? LastError("write in", folder_) : Status();
  }

  Status Append(ByteSpan bytes) override {
    return posix::WriteAll(file_, bytes) ? Status() : LastError("write in", folder_);
  }

  Status Read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
    return posix::ReadAll(file_, folder_, offset, into);
  }

  /// Does all that may run out of disk space before the draft can take the place of `replaced`.
  Status PrepareToReplace(const DiskPath& replaced) {
    posix::KeepPermissions(replaced, file_);
    if (temporary_.IsEmpty())
      temporary_ = CreateTemporary(folder_, [&](const DiskPath& path) { return Link(path); });
    return temporary_.IsEmpty() ? LastError("write", replaced) : Sync();
  }

  /// Call it again after each new link, because the count of links is stored with the file.
  Status Sync() const { return posix::Sync(file_) ? Status() : LastError("write in", folder_); }

  bool TakeName(const DiskPath& path) {
    if (temporary_.IsEmpty()) return Link(path);
    if (std::rename(temporary_.Text().c_str(), path.Text().c_str()) != 0) return false;
    temporary_ = {};
    return true;
  }

  bool IsNamedInFolder() const { return !temporary_.IsEmpty() && temporary_.Parent() == folder_; }

  void DropTemporaryName() {
    if (!temporary_.IsEmpty()) (void)RemoveFile(std::exchange(temporary_, {}));
  }

 private:
  std::string PathInProc() const { return "/proc/self/fd/" + std::to_string(file_.Number()); }

  bool Link(const DiskPath& path) const {
    return linkat(AT_FDCWD, PathInProc().c_str(), AT_FDCWD, path.Text().c_str(), AT_SYMLINK_FOLLOW) == 0;
  }

  DiskPath folder_;
  Descriptor file_;
  DiskPath temporary_;
};

class PosixFolderUpdate final : public FolderUpdate {
 public:
  PosixFolderUpdate(DiskPath folder, std::string_view suffix) : folder_(std::move(folder)), suffix_(suffix) {}

  Result<DraftFile*> Add(std::string_view name) override {
    assert(name.ends_with(suffix_));
    Addition& addition = additions_.emplace_back(name, folder_);
    GALLEY_TRY(addition.draft.Open());
    return &addition.draft;
  }

  void Remove(std::string_view name) override {
    assert(name.ends_with(suffix_));
    removals_.emplace_back(name);
  }

  Result<std::unique_ptr<DraftFile>> MakeScratchFile() override {
    auto draft = std::make_unique<PosixDraft>(folder_);
    GALLEY_TRY(draft->Open());
    draft->DropTemporaryName();
    return draft;
  }

  Status Commit() override {
    for (const Addition& addition : additions_) GALLEY_TRY(addition.draft.Sync());
    const Descriptor turn = TakeTurn(folder_);
    const posix::DeferredSignals deferred;
    Status committed = PrepareAndApply();
    // A deferred signal ends the process before any destructor could do this.
    for (Addition& addition : additions_) addition.draft.DropTemporaryName();
    return committed;
  }

 private:
  struct Addition {
    Addition(std::string_view file_name, const DiskPath& folder) : name(file_name), draft(folder) {}

    std::string name;
    PosixDraft draft;
    bool replaces = false;
  };

  Status PrepareAndApply() {
    for (Addition& addition : additions_) {
      addition.replaces = static_cast<bool>(StatFile(folder_ / addition.name, Links::kDoNotFollow));
      if (addition.replaces) GALLEY_TRY(addition.draft.PrepareToReplace(folder_ / addition.name));
    }
    const bool only_adds = removals_.empty() && std::ranges::none_of(additions_, &Addition::replaces);
    // A draft with a name inside the folder shows that the parent has no place for a stand-in either.
    const bool can_use_parent =
        std::ranges::none_of(additions_, [](const Addition& each) { return each.draft.IsNamedInFolder(); });
    if (only_adds || additions_.size() + removals_.size() == 1 || !can_use_parent) return ApplyTo(folder_);

    const DiskPath aside = folder_.Parent() / NewTemporaryName(folder_);
    const std::optional<StandInFolder> stand_in = StandInFolder::Place(folder_, aside);
    if (!stand_in) return ApplyTo(folder_);
    // The original must stay as it is until no power cut can undo the exchange.
    Status applied = SyncFolder(folder_.Parent());
    if (applied) applied = ApplyTo(aside);
    if (applied) return stand_in->Withdraw();
    // The original may be half changed, so the stand-in keeps its place.
    StandInFolder::RemoveLeftover(folder_, aside, suffix_);
    return applied;
  }

  /// Each new name reaches the disk before the next is made. If one cannot be made, none stays.
  Status AddNewNames(const DiskPath& target) {
    std::vector<DiskPath> added;
    const auto add = [&](Addition& addition) -> Status {
      if (!addition.draft.TakeName(target / addition.name))
        return LastError("write", folder_ / addition.name);
      added.push_back(target / addition.name);
      GALLEY_TRY(addition.draft.Sync());
      return SyncFolder(target);
    };
    for (Addition& addition : additions_) {
      Status outcome = addition.replaces ? Status() : add(addition);
      if (outcome) continue;
      for (auto file = added.rbegin(); file != added.rend(); ++file) (void)RemoveFile(*file);
      return outcome;
    }
    return {};
  }

  /// New names come first, because only they can fail for lack of disk space.
  Status ApplyTo(const DiskPath& target) {
    GALLEY_TRY(AddNewNames(target));
    for (Addition& addition : additions_) {
      if (addition.replaces && !addition.draft.TakeName(target / addition.name))
        return LastError("write", folder_ / addition.name);
    }
    for (const std::string& name : removals_) GALLEY_TRY(RemoveFile(target / name));
    return SyncFolder(target);
  }

  DiskPath folder_;
  std::string suffix_;
  std::deque<Addition> additions_;
  std::vector<std::string> removals_;
};

}  // namespace

Result<std::unique_ptr<FolderUpdate>> FolderUpdate::Begin(const DiskPath& folder, std::string_view suffix) {
  GALLEY_TRY(CreateFolders(folder, Durability::kOnDisk));
  // A relative path would lead elsewhere if the working folder were exchanged.
  GALLEY_ASSIGN(DiskPath real, RealPath(folder));
  RemoveLeftovers(real, suffix);
  return std::make_unique<PosixFolderUpdate>(std::move(real), suffix);
}

}  // namespace galley
