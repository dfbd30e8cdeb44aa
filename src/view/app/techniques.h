// The pipelines that a snapshot needs. Each is asked for as the snapshot is taken, and built before it is
// drawn.
#pragma once

#include "galley/vulkan_pipelines.h"
#include "view/app/holdings.h"
#include "view/gpu/failure.h"

namespace galley::view {

class Techniques {
 public:
  Techniques(vulkan::PipelineLibrary& library, Holdings& holdings) : library_(library), holdings_(holdings) {}

  /// `list` is one of the viewer's own, such as "opaque". Of two shaders for a stage, the later is used. With
  /// no keywords, all that it lists are built.
  vulkan::PipelineSetId Require(const std::string& list, const std::vector<AssetHandle>& shaders = {},
                                const std::optional<std::string>& keywords = {});

  /// One of the viewer's own files, or the project's if it has one of that name.
  AssetHandle Own(const std::string& file) { return Must(holdings_.Hold("galley-view/" + file)); }

  /// Removes those that have not been required since the last sweep.
  void Sweep();

  /// Whether any has neither been built yet nor failed.
  bool IsAnyAwaited() const;
  void AddProblems(Problems& problems) const;

  const vulkan::PipelineLibrary& Library() const { return library_; }

 private:
  struct Entry {
    vulkan::PipelineSetId set = vulkan::PipelineSetId::kNone;
    bool is_required = false;
  };

  vulkan::PipelineLibrary& library_;
  Holdings& holdings_;
  std::map<std::pair<std::vector<AssetId>, std::optional<std::string>>, Entry> entries_;
};

}  // namespace galley::view
