// Every picture that the dashboard serves. Each is drawn by galley from an asset, so no request can name a
// file. Every method is safe on any thread. One of each sort is made at a time, which bounds what the page
// can take from the cook.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "galley/exporter.h"
#include "pipeline/query/project_view.h"

namespace galley::dashboard {

struct ShownComparison : SourceComparison {
  std::string version;  ///< This changes whenever either picture does.
};

class Pictures {
 public:
  /// Long work gives up once `closing` is set.
  Pictures(const ProjectView& project, const std::atomic<bool>& closing)
      : project_(project), closing_(closing) {}

  /// Made now if the background has not come to it, as during a long cook.
  Result<Bytes> Thumbnail(const Kind& kind, const Hash& output);

  /// Draws an asset of `source` beside what it was cooked from.
  Result<std::shared_ptr<const ShownComparison>> Compare(const VirtualPath& source, AssetId id);

 private:
  const ProjectView& project_;
  const std::atomic<bool>& closing_;
  std::mutex thumbnail_mutex_;
  std::mutex comparison_mutex_;
  std::shared_ptr<const ShownComparison> last_comparison_;
};

}  // namespace galley::dashboard
