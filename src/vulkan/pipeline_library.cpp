#include <algorithm>
#include <cassert>
#include <deque>

#include "platform/files.h"
#include "vulkan/pipeline_builder.h"
#include "vulkan/pipeline_cache.h"

namespace galley::vulkan {
namespace {

struct PipelineSet {
  PipelineRequest request;
  std::optional<std::uint64_t> begun_at;  ///< The sum of its handles' revisions.
  std::shared_ptr<SetVersion> live;
  std::shared_ptr<SetVersion> next;
  std::optional<Error> error;
  bool is_loading = true;
};

class CachingLibrary final : public PipelineLibrary {
 public:
  CachingLibrary(const Device& device, const PipelineLibraryOptions& options)
      : cache_file_(options.cache_file), frames_in_flight_(options.frames_in_flight), cache_(device) {}

  ~CachingLibrary() override {
    for (auto& [id, set] : sets_) Abandon(set);
  }

  Status Start(const Device& device, const PipelineLibraryOptions& options) {
    GALLEY_TRY(cache_.Start());
    for (const ByteSpan shipped : options.shipped_caches) Count(cache_.Merge(shipped));
    if (!cache_file_.IsEmpty()) {
      const Result<FileContent> file = ReadFile(cache_file_);
      const Status merged = file ? cache_.Merge(file->bytes) : file.GetError();
      if (merged || merged.GetError().code != ErrorCode::kNotFound)
        Count(merged || !file ? merged : Within(cache_file_.Text(), merged.GetError()));
    }
    builder_.emplace(device, cache_.Get(), options);
    return {};
  }

  PipelineSetId Add(PipelineRequest request) override {
    return sets_.emplace(PipelineSetId{++last_id_}, PipelineSet{std::move(request)}).first->first;
  }

  void Remove(PipelineSetId id) override {
    const auto found = sets_.find(id);
    if (found == sets_.end()) return;
    Abandon(found->second);
    Retire(std::move(found->second.live));
    sets_.erase(found);
  }

  void Update() override {
    ++frame_;
    while (!retired_.empty() && frame_ - retired_.front().frame > frames_in_flight_) retired_.pop_front();
    for (auto& [id, set] : sets_) {
      BeginIfChanged(set);
      const std::optional<Status> outcome = set.next ? set.next->Outcome() : std::nullopt;
      if (!outcome) continue;
      set.error =
          *outcome ? std::nullopt : std::optional(Within(set.request.list.Name(), outcome->GetError()));
      if (*outcome) Retire(std::exchange(set.live, set.next));
      Abandon(set);
    }
  }

  bool IsBusy() const override {
    return std::ranges::any_of(
        sets_, [](const auto& entry) { return entry.second.is_loading || entry.second.next; });
  }

  const Pipeline* Find(PipelineSetId id, std::string_view keywords) const override {
    const auto set = sets_.find(id);
    if (set == sets_.end() || !set->second.live) return nullptr;
    const SetVersion& live = *set->second.live;
    assert(live.jobs_left == 0);
    const std::optional<SetVersion::Choice> choice = live.Choose(keywords);
    if (!choice) return nullptr;
    const auto entry = std::ranges::lower_bound(live.entries, *choice, {}, &SetVersion::Entry::choice);
    return entry != live.entries.end() && entry->choice == choice ? &(*entry->built)->Get() : nullptr;
  }

  std::optional<Error> GetError(PipelineSetId id) const override {
    const auto set = sets_.find(id);
    return set != sets_.end() ? set->second.error : NotFound("there is no such set of pipelines");
  }

  Status SaveCache() const override {
    if (cache_file_.IsEmpty())
      return Invalid("the pipeline cache has no file", "set PipelineLibraryOptions::cache_file");
    GALLEY_ASSIGN(const Bytes bytes, cache_.ToFile());
    GALLEY_TRY(CreateFolders(cache_file_.Parent()));
    GALLEY_TRY(WriteFile(cache_file_, bytes, WriteMode::kReplace));
    return {};
  }

  PipelineStats Stats() const override {
    PipelineStats stats = stats_;
    stats.built = builder_->BuiltCount();
    return stats;
  }

 private:
  struct Retired {
    std::uint64_t frame = 0;
    std::shared_ptr<SetVersion> version;
  };

  void Count(const Status& merged) {
    merged ? (void)++stats_.caches_taken : stats_.caches_refused.push_back(merged.GetError());
  }

  void Retire(std::shared_ptr<SetVersion> version) {
    if (version) retired_.push_back({frame_, std::move(version)});
  }

  static void Abandon(PipelineSet& set) {
    if (set.next) std::exchange(set.next, nullptr)->is_abandoned = true;
  }

  void BeginIfChanged(PipelineSet& set) {
    std::uint64_t revisions = 0;
    set.is_loading = false;
    const auto visit = [&](const AssetHandle& handle) {
      const LoadState state = handle.State();
      set.is_loading = set.is_loading || state == LoadState::kLoading;
      revisions += state == LoadState::kReady ? handle.Revision() + std::uint64_t{1} : 0;
    };
    visit(set.request.list);
    for (const AssetHandle& shader : set.request.shaders) visit(shader);
    if (set.is_loading || std::exchange(set.begun_at, revisions) == revisions) return;
    Abandon(set);
    if (const Status begun = Begin(set); !begun) set.error = begun.GetError();
  }

  Status Begin(PipelineSet& set) {
    const PipelineRequest& request = set.request;
    const auto version = std::make_shared<SetVersion>();
    version->sources = {.layout = request.layout,
                        .render_pass = request.render_pass,
                        .subpass = request.subpass,
                        .color_format = request.color_format};
    GALLEY_TRY(Gather(request, version->sources));
    const PipelineView& list = *version->sources.list->view;
    version->keywords = request.keywords.value_or("");
    std::vector<std::string_view> variants(request.keywords ? 1 : list.VariantCount(), version->keywords);
    for (std::uint32_t i = 0; !request.keywords && i < list.VariantCount(); ++i)
      variants[i] = list.Variant(i);
    builder_->Begin(version, variants);
    set.next = version;
    return {};
  }

  Status Gather(const PipelineRequest& request, PipelineSources& sources) {
    GALLEY_ASSIGN(sources.list, Copy(request.list, lists_));
    const PipelineView& list = *sources.list->view;
    sources.shaders.resize(list.StageCount());
    for (const Handle<ShaderView>& handle : request.shaders) {
      GALLEY_ASSIGN(const auto shader, Copy(handle, shaders_));
      std::uint32_t stage = 0;
      while (stage < list.StageCount() && list.Stage(stage) != shader->view->Stage()) ++stage;
      if (stage == list.StageCount())
        return Invalid(request.list.Name() + " has no stage for " + handle.Name(),
                       "name a shader of a stage that it has");
      sources.shaders[stage] = shader;
    }
    for (std::uint32_t stage = 0; stage < list.StageCount(); ++stage) {
      if (sources.shaders[stage]) continue;
      GALLEY_ASSIGN(const Handle<ShaderView> handle, request.list.Dependency<ShaderView>(stage));
      GALLEY_ASSIGN(sources.shaders[stage], Copy(handle, shaders_));
    }
    return {};
  }

  template <typename View>
  using Snapshots = std::map<AssetId, std::weak_ptr<const Snapshot<View>>>;

  /// Many sets share a shader, and so its copy.
  template <typename View>
  static Result<std::shared_ptr<const Snapshot<View>>> Copy(const Handle<View>& handle,
                                                            Snapshots<View>& known) {
    GALLEY_ASSIGN(const SlicedBytes cooked, handle.Data(View::kKind));
    std::shared_ptr<const Snapshot<View>> snapshot = known[handle.Id()].lock();
    if (!snapshot || AsText(snapshot->bytes) != AsText(cooked.Head()))
      known[handle.Id()] = snapshot = std::make_shared<const Snapshot<View>>(cooked.Head());
    if (!snapshot->view) return Within(handle.Name(), snapshot->view.GetError());
    return snapshot;
  }

  DiskPath cache_file_;
  std::uint32_t frames_in_flight_;
  PipelineCache cache_;
  PipelineStats stats_;
  std::map<PipelineSetId, PipelineSet> sets_;
  std::deque<Retired> retired_;
  Snapshots<PipelineView> lists_;
  Snapshots<ShaderView> shaders_;
  std::uint32_t last_id_ = 0;
  std::uint64_t frame_ = 0;
  std::optional<PipelineBuilder> builder_;
};

}  // namespace

Result<std::unique_ptr<PipelineLibrary>> PipelineLibrary::Create(const Device& device,
                                                                 const PipelineLibraryOptions& options) {
  if (device.physical == nullptr || device.device == nullptr)
    return Invalid("the pipeline library needs a device");
  auto library = std::make_unique<CachingLibrary>(device, options);
  GALLEY_TRY(library->Start(device, options));
  return library;
}

}  // namespace galley::vulkan
