#include "pipeline/watch/project_watcher.h"

#include <algorithm>

#include "pipeline/config/sidecar.h"
#include "pipeline/files/spelling.h"

namespace galley {
namespace {

using namespace std::chrono_literals;
using Type = FileEvent::Type;

// Polling never takes more than a tenth of the time.
constexpr auto kShortestPollInterval = 200ms;
constexpr int kPollIntervalPerCost = 10;
constexpr unsigned kMostPollsPutOff = 10;

constexpr auto kUnreportedInterval = 250ms;

// Looking at the commands' scripts never takes more than a hundredth of the time.
constexpr int kToolsIntervalPerCost = 100;
constexpr auto kLongestToolsInterval = 10s;

constexpr auto kFirstRetry = 2s;
constexpr auto kLongestRetry = 120s;

VirtualPath ConfigPath() {
  return VirtualPath().Child(kConfigFile);
}

}  // namespace

Diagnostic PollingWarning(const Error& cause) {
  return {Severity::kWarning, "", 0, cause.message + ", so changes are found by polling", cause.help};
}

ProjectWatcher::ProjectWatcher(Project& project, ProjectScanner& scanner, Mailbox& mailbox,
                               std::unique_ptr<FolderWatcher> events)
    : project_(project),
      scanner_(scanner),
      mailbox_(mailbox),
      events_(std::move(events)),
      polling_(!events_),
      settings_(project),
      background_(project),
      root_identity_(IdentityOf(project.root)),
      retry_interval_(kFirstRetry),
      next_retry_(Clock::now() + kFirstRetry) {
  assert(project_.scan_mutex.IsHeldByThisThread());
  project_.before_listing = [this](const VirtualPath& folder) { WatchFolder(folder); };
  thread_ = std::thread([this] { Run(); });
}

ProjectWatcher::~ProjectWatcher() {
  {
    const std::lock_guard lock(stop_mutex_);
    stopping_ = true;
  }
  stop_asked_.notify_all();
  if (events_) events_->Interrupt();
  thread_.join();
  const std::lock_guard scan_lock(project_.scan_mutex);
  project_.before_listing = nullptr;
}

void ProjectWatcher::Run() {
  // Events are judged against what the first scan finds, and that scan holds the lock.
  { const std::lock_guard scan_lock(project_.scan_mutex); }
  if (!polling_) background_.Begin();
  while (!stopping_) {
    CheckToolsWhenDue();
    polling_ ? Poll() : TakeEvents();
    LookForUnreportedWhenDue();
    LookThroughLinksWhenDue();
    RetryWhenDue();
  }
}

void ProjectWatcher::TakeEvents() {
  const Clock::time_point wake =
      std::min({pending_.NextReady().value_or(next_retry_), next_retry_, next_unreported_check_});
  const auto timeout = std::chrono::ceil<std::chrono::milliseconds>(wake - Clock::now());
  // Everything that is queued is taken first, so that the two halves of a rename are never parted.
  for (auto events = events_->Wait(std::clamp<std::chrono::milliseconds>(timeout, 0ms, 1s));
       !events.empty();) {
    for (const FileEvent& event : events) Note(event);
    events = stopping_ || Clock::now() > wake + 1s ? std::vector<FileEvent>() : events_->Wait(0ms);
  }
  if (std::vector<VirtualPath> ready = pending_.TakeReady(Clock::now()); !ready.empty())
    Look(std::move(ready));
}

void ProjectWatcher::Note(const FileEvent& event) {
  using Familiarity = PendingChanges::Familiarity;
  if (event.type == Type::kOverflow) {
    mailbox_.Problem(
        {Severity::kWarning, "", 0, "too many files changed at once, so the project is scanned again"});
    return pending_.Note({}, Type::kWritten, Familiarity::kKnown, Clock::now());
  }
  const VirtualPath path = VirtualPath::Trusted(event.path);
  if (IsClutter(path) && path != ConfigPath()) return;
  // A new folder is scanned after a moment. Watching it meanwhile tells which of its files are still open.
  if (event.is_folder && event.type == Type::kAppeared) WatchFolder(path);
  const bool known = event.is_folder ? event.type == Type::kGone : IsKnown(path);
  pending_.Note(path, event.type, known ? Familiarity::kKnown : Familiarity::kNew, Clock::now());

  // A save by rename comes from a file that was never known, and is no move.
  const VirtualPath from = VirtualPath::Trusted(event.renamed_from);
  const bool is_move = !from.IsRoot() && (IsKnown(from) || pending_.IsMoving(from));
  if (is_move) pending_.NoteMove(from, Clock::now());
  if (is_move || (event.is_folder && event.type != Type::kTouched)) pending_.NoteMove(path, Clock::now());
}

bool ProjectWatcher::IsKnown(const VirtualPath& path) const {
  if (path == ConfigPath()) return true;
  const FileFacts facts = project_.files.Facts(Composed(SourceOfSidecar(path)));
  return IsSidecar(path) ? facts.sidecar != Stamp::kNone : facts.exists;
}

void ProjectWatcher::Poll() {
  std::unique_lock lock(stop_mutex_);
  const auto interval = std::max<Clock::duration>(kShortestPollInterval, kPollIntervalPerCost * poll_cost_);
  if (stop_asked_.wait_for(lock, interval, [&] { return stopping_.load(); })) return;
  lock.unlock();

  const Clock::time_point start = Clock::now();
  pending_ = {};
  Look({VirtualPath()});
  poll_cost_ = Clock::now() - start;
}

void ProjectWatcher::Look(std::vector<VirtualPath> paths) {
  if (!IsRootInPlace()) return;
  const bool covers_config =
      std::erase(paths, ConfigPath()) > 0 || std::count(paths.begin(), paths.end(), VirtualPath()) > 0;
  TakeIn(std::move(paths),
         covers_config && settings_.HasConfigChanged() ? ScanExtent::kEverything : ScanExtent::kChanges);
}

void ProjectWatcher::TakeIn(std::vector<VirtualPath> paths, ScanExtent extent) {
  // Polling cannot tell what is unfinished, so it lets a burst of writes end, within reason.
  const bool may_put_off = polling_ && extent == ScanExtent::kChanges && polls_put_off_ < kMostPollsPutOff;
  const bool taken = scanner_.TakeChanges(
      std::move(paths), pending_.BeingWritten(), extent,
      may_put_off ? ProjectScanner::YoungFiles::kWaitFor : ProjectScanner::YoungFiles::kTakeIn);
  polls_put_off_ = taken ? 0 : polls_put_off_ + 1;
}

/// False while the project's folder is missing, which must not be taken for the removal of every source. Also
/// false when another folder has just taken its place. That one is scanned after a moment, which also starts
/// watching it.
bool ProjectWatcher::IsRootInPlace() {
  const std::optional<FileIdentity> identity = IdentityOf(project_.root);
  if (std::exchange(root_identity_, identity) == identity) return identity.has_value();
  pending_.Note({}, Type::kWritten, PendingChanges::Familiarity::kKnown, Clock::now());
  pending_.NoteMove({}, Clock::now());
  return false;
}

void ProjectWatcher::LookForUnreportedWhenDue() {
  if (polling_ || Clock::now() < next_unreported_check_) return;
  next_unreported_check_ = Clock::now() + kUnreportedInterval;
  if (!IsRootInPlace()) return;
  for (const VirtualPath& path : background_.TakeChanged())
    pending_.Note(path, Type::kTouched, PendingChanges::Familiarity::kKnown, Clock::now());
  // If an event has reported the change, the wait that goes with that event applies.
  const bool is_reported = pending_.Has(ConfigPath()) || pending_.Has({});
  if (!is_reported && settings_.IsConfigQuiet() && settings_.HasConfigChanged())
    TakeIn({}, ScanExtent::kEverything);
}

void ProjectWatcher::CheckToolsWhenDue() {
  // A scan of everything in the middle of a move would see only half of it.
  if (Clock::now() < next_tools_check_ || pending_.HasGroup() || !IsRootInPlace()) return;
  const Clock::time_point start = Clock::now();
  const bool have_changed = settings_.HaveToolsChanged();
  next_tools_check_ =
      Clock::now() + std::clamp<Clock::duration>(kToolsIntervalPerCost * (Clock::now() - start),
                                                 kUnreportedInterval, kLongestToolsInterval);
  if (have_changed) TakeIn({}, ScanExtent::kEverything);
}

/// A link's target may be in a folder that is not watched, or may not exist yet.
void ProjectWatcher::LookThroughLinksWhenDue() {
  if (polling_ || Clock::now() < next_link_check_ || pending_.NextReady()) return;
  const Clock::time_point start = Clock::now();
  if (std::vector<VirtualPath> links = project_.files.DoubtfulLinks(); !links.empty()) Look(std::move(links));
  next_link_check_ =
      Clock::now() + std::max<Clock::duration>(1s, kPollIntervalPerCost * (Clock::now() - start));
}

void ProjectWatcher::RetryWhenDue() {
  if (Clock::now() < next_retry_) return;
  const bool retried = scanner_.RetryMachineFailures();
  retry_interval_ = retried ? std::min<Clock::duration>(2 * retry_interval_, kLongestRetry) : kFirstRetry;
  next_retry_ = Clock::now() + retry_interval_;
}

void ProjectWatcher::WatchFolder(const VirtualPath& folder) {
  if (polling_) return;
  background_.AddFolder(folder);
  const Status added = events_->Add(folder.Text());
  if (!added && !polling_.exchange(true)) mailbox_.Problem(PollingWarning(added.GetError()));
}

}  // namespace galley
