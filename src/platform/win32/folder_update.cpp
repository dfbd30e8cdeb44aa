#include "platform/folder_update.h"

#include <cassert>
#include <deque>
#include <vector>

#include "base/try.h"
#include "platform/win32/names.h"
#include "platform/win32/wide.h"

namespace galley {
namespace {

/// Windows has no files without names. A draft has a temporary one, and is marked for deletion until it gets
/// its real name, so the system removes it however the process ends.
class Win32Draft final : public DraftFile {
 public:
  explicit Win32Draft(DiskPath path) : path_(std::move(path)) {}
  Win32Draft(const Win32Draft&) = delete;
  Win32Draft& operator=(const Win32Draft&) = delete;
  ~Win32Draft() override = default;

  Status Open() {
    do {
      file_ = win32::Open(win32::TemporaryBeside(path_), GENERIC_READ | GENERIC_WRITE | win32::kNamingAccess,
                          CREATE_NEW);
    } while (!file_ && GetLastError() == ERROR_FILE_EXISTS);
    return file_ && MarkForDeletion(TRUE) ? Status() : win32::LastError("write in", path_.Parent());
  }

  Status Append(ByteSpan bytes) override {
    // A read moves the handle's position.
    const bool written =
        SetFilePointerEx(file_.Get(), {}, nullptr, FILE_END) && win32::WriteAll(file_, bytes);
    return written ? Status() : win32::LastError("write in", path_.Parent());
  }

  Status Read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
    GALLEY_ASSIGN(const std::size_t count, win32::ReadAt(file_, path_, offset, into));
    return count == into.size() ? Status() : Invalid(path_.Text() + " is cut short");
  }

  Status Flush() const { return FlushFileBuffers(file_.Get()) ? Status() : win32::LastError("write", path_); }

  Status TakeName() const {
    if (MarkForDeletion(FALSE) && win32::TakeOverName(file_, path_)) return {};
    const Error error = win32::LastError("write", path_);
    MarkForDeletion(TRUE);
    return error;
  }

 private:
  bool MarkForDeletion(BOOLEAN is_marked) const {
    FILE_DISPOSITION_INFO disposition{is_marked};
    return SetFileInformationByHandle(file_.Get(), FileDispositionInfo, &disposition, sizeof(disposition));
  }

  DiskPath path_;
  win32::Handle file_;
};

/// Removes the drafts that a power cut left behind. A file that a process still has open does not open here.
void RemoveAbandonedDrafts(const DiskPath& folder) {
  const auto listing = ListFolder(folder);
  for (std::size_t i = 0; listing && i < (*listing)->Count(); ++i) {
    const std::string_view name = (*listing)->Name(i);
    if (!name.starts_with(kTemporaryPrefix)) continue;
    const win32::Handle removed_on_close(CreateFileW(win32::SystemPath(folder / name).c_str(), DELETE, 0,
                                                     nullptr, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE,
                                                     nullptr));
  }
}

class Win32FolderUpdate final : public FolderUpdate {
 public:
  Win32FolderUpdate(DiskPath folder, std::string_view suffix) : folder_(std::move(folder)), suffix_(suffix) {}

  Result<DraftFile*> Add(std::string_view name) override {
    assert(name.ends_with(suffix_));
    Win32Draft& draft = additions_.emplace_back(folder_ / name);
    GALLEY_TRY(draft.Open());
    return &draft;
  }

  void Remove(std::string_view name) override {
    assert(name.ends_with(suffix_));
    removals_.push_back(folder_ / name);
  }

  Result<std::unique_ptr<DraftFile>> MakeScratchFile() override {
    auto draft = std::make_unique<Win32Draft>(folder_ / "scratch");
    GALLEY_TRY(draft->Open());
    return draft;
  }

  Status Commit() override {
    for (const Win32Draft& draft : additions_) GALLEY_TRY(draft.Flush());
    for (const Win32Draft& draft : additions_) GALLEY_TRY(draft.TakeName());
    for (const DiskPath& file : removals_) GALLEY_TRY(RemoveFile(file));
    // Flushing a file also writes out the part of the volume's log that holds its new name.
    for (const Win32Draft& draft : additions_) GALLEY_TRY(draft.Flush());
    return SyncFolder(folder_);
  }

 private:
  DiskPath folder_;
  std::string suffix_;
  std::deque<Win32Draft> additions_;
  std::vector<DiskPath> removals_;
};

}  // namespace

Result<std::unique_ptr<FolderUpdate>> FolderUpdate::Begin(const DiskPath& folder, std::string_view suffix) {
  GALLEY_TRY(CreateFolders(folder, Durability::kOnDisk));
  RemoveAbandonedDrafts(folder);
  return std::make_unique<Win32FolderUpdate>(folder, suffix);
}

}  // namespace galley
