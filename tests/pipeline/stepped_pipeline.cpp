#include "pipeline/stepped_pipeline.h"

#include <algorithm>

namespace galley::test {

TaskQueue::Handle FakePool::Submit(Priority priority, std::function<void()> task, ByteSize /*memory*/) {
  return tasks_.emplace_back(std::make_shared<Task>(Task{priority, std::move(task)}));
}

void FakePool::Raise(const Handle& task, Priority priority) {
  Priority& own = std::static_pointer_cast<Task>(task)->priority;
  own = std::max(own, priority);
}

bool FakePool::RunNext() {
  return Run(std::max_element(tasks_.begin(), tasks_.end(),
                              [](const auto& a, const auto& b) { return a->priority < b->priority; }));
}

bool FakePool::RunAny(std::mt19937& random) {
  return !tasks_.empty() &&
         Run(std::next(tasks_.begin(), static_cast<std::ptrdiff_t>(random() % tasks_.size())));
}

bool FakePool::Run(Tasks::iterator task) {
  if (task == tasks_.end()) return false;
  const std::function<void()> work = std::exchange((*task)->work, nullptr);
  tasks_.erase(task);
  work();
  return true;
}

/// Passes everything on to another mount, and notes what is done while the project's mutex is held.
class SteppedPipeline::WatchedMount final : public Mount {
 public:
  WatchedMount(SteppedPipeline& owner, std::shared_ptr<Mount> inner)
      : owner_(owner), inner_(std::move(inner)) {}

  Result<FileInfo> Stat(const VirtualPath& path, Links links) const override {
    return inner_->Stat(path, links);
  }
  Result<FileContent> Read(const VirtualPath& path) const override {
    return inner_->Read(IsSidecar(path) ? path : Noted(path));
  }
  Result<std::unique_ptr<Mapping>> Map(const VirtualPath& path) const override {
    return inner_->Map(Noted(path));
  }
  Result<std::unique_ptr<FolderListing>> List(const VirtualPath& folder) const override {
    return inner_->List(Noted(folder));
  }
  Status ReadPart(const VirtualPath& path, std::uint64_t offset,
                  std::span<std::uint8_t> into) const override {
    return inner_->ReadPart(Noted(path), offset, into);
  }
  Result<VirtualPath> FollowLink(const VirtualPath& link) const override { return inner_->FollowLink(link); }
  Result<FileInfo> Write(const VirtualPath& path, ByteSpan bytes, WriteMode mode) override {
    return inner_->Write(Noted(path), bytes, mode);
  }
  Status Rename(const VirtualPath& from, const VirtualPath& to) override {
    return inner_->Rename(Noted(from), to);
  }
  Status Remove(const VirtualPath& path) override { return inner_->Remove(Noted(path)); }

 private:
  const VirtualPath& Noted(const VirtualPath& path) const {
    if (owner_.project_.mutex.IsHeldByThisThread()) owner_.used_under_lock.push_back(path.Text());
    return path;
  }

  SteppedPipeline& owner_;
  std::shared_ptr<Mount> inner_;
};

std::shared_ptr<Mount> SteppedPipeline::Watched(std::shared_ptr<Mount> mount) {
  return std::make_shared<WatchedMount>(*this, std::move(mount));
}

SteppedPipeline::SteppedPipeline(const Files& files)
    : project_({.root = DiskPath(state_folder_.Path().string()),
                .work_root = DiskPath(state_folder_.Path().string()),
                .access = Access::kReadWrite,
                .sidecars = Sidecars::kWritten},
               {Watched(disk_), Watched(disk_), Watched(MountMemory())}),
      store_(Ok(Store::Open(StoreFolder(project_.work_root)))),
      workers_(DiskPath(), no_threads_),
      services_{project_.files, project_.cooked_files, *store_, workers_, no_threads_, mailbox_},
      scheduler_(project_, services_, tasks_, mailbox_, results_),
      publisher_(project_, services_, scheduler_, mailbox_, results_,
                 {.now = [this] { return now_; }, .has_thread = false}),
      scanner_(project_, services_, scheduler_, publisher_, mailbox_, results_) {
  AddToys(project_.steps, bench);
  mailbox_.SetObserver(&heard);
  for (const auto& [path, text] : files) Write(path, text);
}

SteppedPipeline::~SteppedPipeline() {
  scanner_.Close();
  while (tasks_.RunNext()) {
  }
}

void SteppedPipeline::Write(const std::string& path, std::string_view text) const {
  Ok(disk_->Write(VirtualPath::Trusted(path), AsBytes(text), WriteMode::kReplace));
}

void SteppedPipeline::Remove(const std::string& path) const {
  Ok(disk_->Remove(VirtualPath::Trusted(path)));
}

bool SteppedPipeline::Has(const std::string& path) const {
  return static_cast<bool>(disk_->Stat(VirtualPath::Trusted(path), Links::kFollow));
}

void SteppedPipeline::Scan() {
  Ok(scanner_.ScanAll({}));
  scheduler_.Admit(SIZE_MAX);
}

void SteppedPipeline::Enqueue(const std::string& path, Priority priority) {
  Ok(scanner_.Enqueue(path, priority, {}, Reuse::kAllowed));
  scheduler_.Admit(SIZE_MAX);
}

void SteppedPipeline::ReportChange(const std::string& path) {
  scanner_.TakeChanges({VirtualPath::Trusted(path)}, {}, ScanExtent::kChanges,
                       ProjectScanner::YoungFiles::kTakeIn);
  scheduler_.Admit(SIZE_MAX);
}

bool SteppedPipeline::Cancel(const std::string& path) {
  const ProjectLock lock(project_.mutex);
  return scheduler_.Cancel(VirtualPath::Trusted(path));
}

void SteppedPipeline::NoteCooks() {
  for (std::string& product : bench.TakeCooks()) cooked.push_back(std::move(product));
}

bool SteppedPipeline::RunOneTask() {
  scheduler_.Admit(SIZE_MAX);
  const bool ran = tasks_.RunNext();
  NoteCooks();
  return ran;
}

void SteppedPipeline::RunUntil(const std::function<bool()>& holds) {
  while (!holds()) {
    if (!RunOneTask()) throw std::runtime_error("no task is left, and the condition does not hold");
  }
}

void SteppedPipeline::Pass(std::chrono::milliseconds time) {
  now_ += time;
  publisher_.RunDueWork();
  mailbox_.Deliver();
}

void SteppedPipeline::Finish(std::optional<unsigned> seed) {
  std::mt19937 random(seed.value_or(0));
  do {
    scheduler_.Admit(SIZE_MAX);
    if (seed) Pass(std::chrono::milliseconds(random() % 100));
  } while (seed ? tasks_.RunAny(random) : tasks_.RunNext());
  NoteCooks();
  Pass({});
  if (results_.unfinished > 0) throw std::runtime_error("no task is left, and a source is still unfinished");
}

Files SteppedPipeline::Published() const {
  Files assets;
  const Result<MountedManifest> manifest = OpenManifest(*project_.game_data);
  if (!manifest) return assets;
  manifest->view.ForEach([&](const ManifestAsset& asset) {
    assets[std::string(asset.name)] = AsText(Ok(ReadCooked(project_, asset.output)));
  });
  return assets;
}

Files SteppedPipeline::CloseAndList() {
  scanner_.Close();
  Ok(publisher_.Finish());
  Files files;
  const auto listing = Ok(project_.game_data->List({}));
  for (std::size_t i = 0; i < listing->Count(); ++i) {
    const std::string name(listing->Name(i));
    files[name] = AsText(Ok(project_.game_data->Read(VirtualPath::Trusted(name))).bytes);
  }
  return files;
}

}  // namespace galley::test
