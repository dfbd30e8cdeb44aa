#include "vulkan/pipeline_builder.h"

#include <algorithm>
#include <cassert>

namespace galley::vulkan {

std::optional<SetVersion::Choice> SetVersion::Choose(std::string_view more) const {
  assert(sources.shaders.size() <= pipeline_layout::kMostStages);
  Choice choice{};
  for (std::size_t stage = 0; stage < sources.shaders.size(); ++stage) {
    const VariantList& variants = sources.shaders[stage]->view->Variants();
    std::optional<VariantKey> key = variants.KeyOf(keywords);
    if (key) key = variants.KeyOf(more, *key);
    const std::optional<std::uint32_t> index = key ? variants.Find(*key) : std::nullopt;
    if (!index) return std::nullopt;
    choice[stage] = *index;
  }
  return choice;
}

std::optional<Status> SetVersion::Outcome() const {
  if (jobs_left > 0) return std::nullopt;
  for (const Entry& entry : entries) {
    if (entry.built && !(*entry.built)->IsDone()) return std::nullopt;
    const Status outcome = entry.built ? (*entry.built)->Outcome() : entry.built.GetError();
    if (!outcome)
      return entry.keywords.empty() ? outcome : Within("with " + entry.keywords, outcome.GetError());
  }
  return Status();
}

struct PipelineBuilder::Job {
  PipelineBuilder& builder;
  std::shared_ptr<SetVersion> version;
  SetVersion::Entry& entry;
};

PipelineBuilder::PipelineBuilder(const Device& device, VkPipelineCache cache,
                                 const PipelineLibraryOptions& options)
    : device_(device),
      cache_(cache),
      job_system_(options.job_system),
      pool_(job_system_ != nullptr ? 0 : std::max(options.threads, 1U)) {}

PipelineBuilder::~PipelineBuilder() {
  std::unique_lock lock(mutex_);
  job_ended_.wait(lock, [&] { return jobs_ == 0; });
}

void PipelineBuilder::Begin(const std::shared_ptr<SetVersion>& version,
                            std::span<const std::string_view> variants) {
  assert(version->entries.empty());
  std::vector<SetVersion::Entry>& entries = version->entries;
  for (const std::string_view keywords : variants)
    entries.push_back({std::string(keywords), version->Choose(keywords).value_or(SetVersion::Choice())});
  std::ranges::stable_sort(entries, {}, &SetVersion::Entry::choice);
  version->jobs_left = entries.size();
  {
    const std::lock_guard lock(mutex_);
    jobs_ += entries.size();
  }
  for (SetVersion::Entry& entry : entries) {
    Job* job = new Job{*this, version, entry};
    job_system_ != nullptr ? job_system_->Submit(RunJob, job)
                           : (void)pool_.Submit(Priority::kNormal, [job] { RunJob(job); });
  }
}

void PipelineBuilder::RunJob(void* job) {
  std::unique_ptr<Job> own(static_cast<Job*>(job));
  PipelineBuilder& builder = own->builder;
  if (!own->version->is_abandoned) {
    own->entry.built = builder.Obtain(own->version->sources, own->entry.keywords);
    --own->version->jobs_left;
  }
  // It may be the last to hold pipelines, which must go before the builder's owner does.
  own.reset();
  const std::lock_guard lock(builder.mutex_);
  --builder.jobs_;
  builder.job_ended_.notify_all();
}

Result<std::shared_ptr<const BuiltPipeline>> PipelineBuilder::Obtain(const PipelineSources& sources,
                                                                     std::string_view keywords) {
  GALLEY_ASSIGN(PipelineRecipe recipe, MakeRecipe(sources, keywords));
  const Hash key = recipe.Key();
  std::unique_lock lock(mutex_);
  if (known_.size() >= next_sweep_) {
    std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
    next_sweep_ = 2 * known_.size() + 1;
  }
  // Another job may still be building it. This one does not wait for that.
  std::shared_ptr<BuiltPipeline> pipeline = known_[key].lock();
  if (pipeline && (!pipeline->IsDone() || pipeline->Outcome())) return pipeline;
  known_[key] = pipeline = std::make_shared<BuiltPipeline>(device_, std::move(recipe));
  lock.unlock();
  ++built_count_;
  pipeline->Build(cache_);
  return pipeline;
}

}  // namespace galley::vulkan
