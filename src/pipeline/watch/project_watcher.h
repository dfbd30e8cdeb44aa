// The thread that turns changes on disk into scans. It uses the system's events while it can, and polls when
// it cannot. What no event reports, it finds by looking at intervals: see also background_check.h and
// settings_probe.h.
#pragma once

#include <condition_variable>
#include <thread>

#include "pipeline/project_scanner.h"
#include "pipeline/watch/background_check.h"
#include "pipeline/watch/pending_changes.h"
#include "pipeline/watch/settings_probe.h"
#include "platform/file_identity.h"

namespace galley {

class ProjectWatcher {
 public:
  /// With no `events` it polls. Scans that begin from now on register their folders, and one of the whole
  /// project must follow.
  ProjectWatcher(Project& project, ProjectScanner& scanner, Mailbox& mailbox,
                 std::unique_ptr<FolderWatcher> events);
  ProjectWatcher(const ProjectWatcher&) = delete;
  ProjectWatcher& operator=(const ProjectWatcher&) = delete;

  /// Must not be called with any of the project's locks held.
  ~ProjectWatcher();

 private:
  using Clock = std::chrono::steady_clock;

  void Run();
  void TakeEvents();
  void Note(const FileEvent& event);
  bool IsKnown(const VirtualPath& path) const;
  void Poll();
  void Look(std::vector<VirtualPath> paths);
  void TakeIn(std::vector<VirtualPath> paths, ScanExtent extent);
  bool IsRootInPlace();
  void LookForUnreportedWhenDue();
  void CheckToolsWhenDue();
  void LookThroughLinksWhenDue();
  void RetryWhenDue();
  void WatchFolder(const VirtualPath& folder);

  Project& project_;
  ProjectScanner& scanner_;
  Mailbox& mailbox_;
  std::unique_ptr<FolderWatcher> events_;
  std::atomic<bool> polling_;
  PendingChanges pending_;
  SettingsProbe settings_;
  BackgroundCheck background_;
  std::optional<FileIdentity> root_identity_;
  Clock::duration poll_cost_{};
  Clock::duration retry_interval_;
  Clock::time_point next_retry_;
  Clock::time_point next_link_check_;
  Clock::time_point next_unreported_check_;
  Clock::time_point next_tools_check_;
  unsigned polls_put_off_ = 0;

  std::mutex stop_mutex_;
  std::condition_variable stop_asked_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

/// The warning for when the system's events cannot be had.
Diagnostic PollingWarning(const Error& cause);

}  // namespace galley
