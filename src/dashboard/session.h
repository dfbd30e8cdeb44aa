// Answers the page's questions about one coordinator. The routes are the page's alone, and may change with
// it. Every method is safe on any thread.
#pragma once

#include "dashboard/activity.h"
#include "dashboard/listings.h"
#include "dashboard/pictures.h"
#include "dashboard/responses.h"
#include "dashboard/skipped_files.h"
#include "pipeline/coordinator.h"

namespace galley::dashboard {

class Session {
 public:
  /// `coordinator` has scanned, and outlasts every call here. Long work gives up once `closing` is set.
  Session(ProjectCoordinator& coordinator, const std::atomic<bool>& closing);

  Activity& GetActivity() { return activity_; }

  /// What the page polls for. It also brings the index up to date, so with no page open nothing does.
  Json State();

  HttpResponse Answer(const HttpRequest& request);

 private:
  void CheckRules();
  std::vector<Diagnostic> ProjectProblems();
  HttpResponse ListAssets(const HttpRequest& request);
  HttpResponse ShowAsset(const VirtualPath& path, AssetId id);
  HttpResponse ShowComparison(const HttpRequest& request, const VirtualPath& path, AssetId id);
  HttpResponse ShowThumbnail(const HttpRequest& request);

  ProjectCoordinator& coordinator_;
  const ProjectView& project_;
  Activity activity_;
  Pictures pictures_;
  SkippedFiles skipped_;

  std::mutex mutex_;  ///< Guards what follows.
  AssetIndex index_;
  AssetSearch search_;
  std::optional<FileInfo> config_file_;
  std::optional<Diagnostic> config_problem_;
  std::vector<Diagnostic> rule_warnings_;
  /// The settings and the revision of the index for which `rule_warnings_` were found.
  std::pair<std::shared_ptr<const ProjectConfig>, std::uint64_t> rules_checked_at_;
};

}  // namespace galley::dashboard
