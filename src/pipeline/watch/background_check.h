// Finds the changes to files that the system does not report.
//
// The system reports a write to whoever watches the folder through which the file was opened. So a write
// through a hard link in another folder goes unreported, and so does the making of that link. A thread of its
// own therefore goes through the project's files again and again, and compares each with what the last scan
// saw. It works in short stretches and rests a hundred times as long, so it takes 1% of one core however
// large the project is. A file that it finds changed, and that has several names, goes on the close list,
// which is checked far more often.
#pragma once

#include <condition_variable>
#include <map>
#include <set>
#include <thread>

#include "pipeline/project.h"

namespace galley {

/// Every method is safe on any thread. It takes none of the project's locks, so no save waits for it.
class BackgroundCheck {
 public:
  explicit BackgroundCheck(Project& project) : project_(project), thread_([this] { Run(); }) {}
  BackgroundCheck(const BackgroundCheck&) = delete;
  BackgroundCheck& operator=(const BackgroundCheck&) = delete;
  ~BackgroundCheck();

  /// Checks the files in `folder` from now on, until it has gone.
  void AddFolder(const VirtualPath& folder);

  /// Lets the checking begin. Call it once the first scan has been taken in.
  void Begin();

  /// The files that have changed and then been left alone for a moment, as they are spelled on disk.
  std::vector<VirtualPath> TakeChanged();

 private:
  using Clock = std::chrono::steady_clock;

  void Run();

  // Each of these returns false when it is time to stop.
  bool CheckEveryFolder();
  bool CheckFolder(const VirtualPath& folder);
  bool CountLook();
  bool RestAfterStretch(Clock::duration least);
  bool SleepUntil(Clock::time_point time);

  void CheckCloseList();
  std::optional<VirtualPath> FolderAfter(const std::optional<VirtualPath>& previous);
  bool DiffersFromLastScan(const VirtualPath& file, const FileInfo& info) const;
  bool HasOtherNames(const VirtualPath& file) const;

  Project& project_;

  // Only the checking thread uses these.
  /// The files that were found changed, each with its stamp at the last look.
  std::map<VirtualPath, Stamp> close_list_;
  Clock::time_point next_close_check_;
  Clock::time_point stretch_start_;
  std::size_t looks_in_stretch_ = 0;

  std::mutex mutex_;  ///< Guards what follows.
  std::condition_variable woken_;
  std::set<VirtualPath> folders_;
  std::set<VirtualPath> changed_;
  bool has_begun_ = false;
  bool is_stopping_ = false;

  std::thread thread_;
};

}  // namespace galley
