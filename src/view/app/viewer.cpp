#include "view/app/viewer.h"

#include "platform/system.h"
#include "view/app/scene.h"

namespace galley::view {
namespace {

/// Nothing else in a viewer's frame needs the time.
constexpr std::chrono::microseconds kUpdateTime{4000};
constexpr std::uint32_t kMostAssets = 1U << 16U;

}  // namespace

Viewer::Viewer(const Context& context, const Options& options)
    : context_(context),
      options_(options),
      uploader_(Must(vulkan::Uploader::Create(context.Lent()))),
      assets_({.frame_time = kUpdateTime,
               .frames_in_flight = kFramesInFlight,
               .max_assets = kMostAssets,
               .uploader = uploader_.get()}),
      pipelines_(Must(vulkan::PipelineLibrary::Create(context.Lent(), {.cache_file = options.pipeline_cache,
                                                                       .frames_in_flight = kFramesInFlight,
                                                                       .threads = UsableCores()}))),
      holdings_(assets_),
      techniques_(*pipelines_, holdings_),
      renderer_(context, *uploader_, techniques_) {
  const DiskPath own = Must(ThisProgram()).Parent().Parent() / "share/galley/view";
  if (const Status mounted = assets_.Mount(own.Text()); !mounted)
    throw Failure({ErrorCode::kSystem, "its own shaders cannot be read: " + mounted.GetError().message,
                   "build or install galley-view again"});
  for (const std::string& path : options.mounts) {
    if (const Status mounted = assets_.Mount(path); !mounted)
      throw Failure({ErrorCode::kSystem, mounted.GetError().message, mounted.GetError().help});
  }
}

Viewer::~Viewer() {
  vkDeviceWaitIdle(context_.Handle());
}

bool Viewer::Update(const Switches& switches) {
  assets_.Update();
  Must(uploader_->Flush());
  const bool has_changed = holdings_.Revisions() != shown_revisions_ ||
                           switches.shows_normals != shown_switches_.shows_normals ||
                           switches.shows_navmesh != shown_switches_.shows_navmesh ||
                           switches.shows_collision != shown_switches_.shows_collision;
  if (has_changed) {
    renderer_.Show(TakeSnapshot(options_, switches, holdings_), switches);
    techniques_.Sweep();
    holdings_.Sweep();
    shown_revisions_ = holdings_.Revisions();
    shown_switches_ = switches;
  }
  pipelines_->Update();
  return std::exchange(was_building_, pipelines_->IsBusy()) || has_changed;
}

bool Viewer::IsSettled() const {
  return !assets_.Stats().is_busy && !holdings_.IsLoading() && !pipelines_->IsBusy();
}

Problems Viewer::GetProblems() const {
  Problems problems = renderer_.GetProblems();
  if (Shown().problem) problems.insert(TextOf(*Shown().problem));
  holdings_.AddProblems(problems);
  techniques_.AddProblems(problems);
  return problems;
}

void Viewer::Finish() {
  if (!options_.pipeline_cache.empty()) Must(pipelines_->SaveCache());
}

}  // namespace galley::view
