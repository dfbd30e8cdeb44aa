// The files that are in the project's folder and are no sources, and why not.
//
// The pipeline's table has no word of hidden files or of what is in an ignored folder, and a pass over it
// would hold up a save. So this walks the disk itself, and reads only names. Every method is safe on any
// thread.
#pragma once

#include <atomic>
#include <mutex>

#include "dashboard/query.h"
#include "pipeline/query/project_view.h"
#include "reports/diagnostics.h"

namespace galley::dashboard {

class SkippedFiles {
 public:
  /// A walk gives up once `closing` is set.
  SkippedFiles(const ProjectView& project, const std::atomic<bool>& closing)
      : project_(project), closing_(closing) {}

  /// `total`, and the first `files`, each as Explain gives it. Those that may be mistakes come first.
  reports::Json Search(const Query& query);

  /// `path`, `why` (one word), `message`, `help` and `readers`.
  reports::Json Explain(const VirtualPath& path) const;

 private:
  struct Skipped {
    VirtualPath path;
    std::string search_text;
    bool is_expected = false;  ///< Hidden, ignored, or read by a source.
  };

  void Walk();

  const ProjectView& project_;
  const std::atomic<bool>& closing_;
  std::mutex mutex_;
  std::vector<Skipped> files_;
  std::chrono::steady_clock::time_point next_walk_;
};

}  // namespace galley::dashboard
