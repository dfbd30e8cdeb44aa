// Builds pipelines on other threads, each of them once for as long as anything holds it.
#pragma once

#include <condition_variable>
#include <map>

#include "base/thread_pool.h"
#include "formats/pipeline/pipeline_layout.h"
#include "vulkan/built_pipeline.h"

namespace galley::vulkan {

/// The pipelines of one request, from one version of its assets.
struct SetVersion {
  /// The index of each stage's variant.
  using Choice = std::array<std::uint32_t, pipeline_layout::kMostStages>;

  struct Entry {
    std::string keywords;
    Choice choice{};
    Result<std::shared_ptr<const BuiltPipeline>> built = std::shared_ptr<const BuiltPipeline>();
  };

  PipelineSources sources;
  std::string keywords;  ///< Those of the request.
  std::vector<Entry>
      entries;  ///< In order of choice. Only the builder may read them until `jobs_left` is zero.
  std::atomic<std::size_t> jobs_left = 0;
  std::atomic<bool> is_abandoned = false;

  /// Of the request's keywords with `more`. Nothing if a stage lacks that variant.
  std::optional<Choice> Choose(std::string_view more) const;

  /// Nothing until every pipeline is done.
  std::optional<Status> Outcome() const;
};

class PipelineBuilder {
 public:
  PipelineBuilder(const Device& device, VkPipelineCache cache, const PipelineLibraryOptions& options);

  /// Waits for every job, so abandon the versions first.
  ~PipelineBuilder();

  /// Makes its entries, one for each of `variants`, and starts a job for each.
  void Begin(const std::shared_ptr<SetVersion>& version, std::span<const std::string_view> variants);

  std::uint32_t BuiltCount() const { return built_count_; }

 private:
  struct Job;

  static void RunJob(void* job);
  Result<std::shared_ptr<const BuiltPipeline>> Obtain(const PipelineSources& sources,
                                                      std::string_view keywords);

  Device device_;
  VkPipelineCache cache_;
  JobSystem* job_system_;
  std::mutex mutex_;
  std::condition_variable job_ended_;
  std::size_t jobs_ = 0;
  std::map<Hash, std::weak_ptr<BuiltPipeline>> known_;
  std::size_t next_sweep_ = 0;
  std::atomic<std::uint32_t> built_count_ = 0;
  ThreadPool pool_;
};

}  // namespace galley::vulkan
