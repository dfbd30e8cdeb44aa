#include "dashboard/activity.h"

#include <nlohmann/json.hpp>

#include "pipeline/config/project_config.h"

namespace galley::dashboard {
namespace {

constexpr std::size_t kMostRecent = 30;
constexpr std::size_t kMostNotices = 10;

double UnixSeconds(std::chrono::system_clock::time_point when) {
  return std::chrono::duration<double>(when.time_since_epoch()).count();
}

std::string_view OutcomeName(ImportOutcome outcome) {
  constexpr std::array<std::string_view, 6> kNames = {"cooked", "from_cache", "updated",
                                                      "failed", "cancelled",  "removed"};
  return kNames[static_cast<std::size_t>(outcome)];
}

}  // namespace

void Activity::OnFinished(const ImportEvent& event) {
  const std::lock_guard lock(mutex_);
  touched_.insert(event.path);
  if (!event.moved_from.empty()) touched_.insert(event.moved_from);
  if (job_ == event.path) job_.clear();
  if (event.outcome == ImportOutcome::kCancelled ||
      (event.outcome == ImportOutcome::kUnchanged && !event.manifest_changed))
    return;
  recent_.push_front({event.path, event.outcome, event.job_time, std::chrono::system_clock::now()});
  if (recent_.size() > kMostRecent) recent_.pop_back();
}

void Activity::OnProgress(std::string_view path, float fraction) {
  const std::lock_guard lock(mutex_);
  job_ = fraction < 1 ? path : std::string_view();
  job_fraction_ = fraction;
}

void Activity::OnProblem(const Diagnostic& problem) {
  // Those of a file are read from the project instead, so that they go once they are mended.
  // A note tells of something that was done, and is nowhere else.
  const bool is_of_a_file = !problem.path.empty() || problem.message.starts_with(kConfigFile);
  if (is_of_a_file && problem.severity != Severity::kNote) return;
  const std::lock_guard lock(mutex_);
  std::erase_if(notices_, [&](const Notice& notice) { return notice.diagnostic == problem; });
  notices_.push_front({problem, std::chrono::system_clock::now()});
  if (notices_.size() > kMostNotices) notices_.pop_back();
}

void Activity::OnTick(const ImportProgress& progress) {
  if (!progress.IsIdle()) return;
  const std::lock_guard lock(mutex_);
  done_before_batch_ = progress.completed + progress.failed;
  batch_start_ = Clock::now();
}

std::set<std::string> Activity::TakeTouched() {
  const std::lock_guard lock(mutex_);
  return std::exchange(touched_, {});
}

reports::Json Activity::Describe(const ImportProgress& progress) const {
  reports::Json recent = reports::Json::array();
  reports::Json notices = reports::Json::array();
  const std::lock_guard lock(mutex_);
  for (const Ending& ending : recent_) {
    recent.push_back({{"path", ending.path},
                      {"outcome", OutcomeName(ending.outcome)},
                      {"seconds", std::chrono::duration<double>(ending.job_time).count()},
                      {"when", UnixSeconds(ending.when)}});
  }
  for (const Notice& notice : notices_)
    notices.emplace_back(reports::ToJson({&notice.diagnostic, 1}).front())["when"] = UnixSeconds(notice.when);
  return {{"batch", DescribeBatch(progress)}, {"recent", std::move(recent)}, {"notices", std::move(notices)}};
}

reports::Json Activity::DescribeBatch(const ImportProgress& progress) const {
  if (progress.IsIdle()) return nullptr;
  const std::size_t done =
      std::max(progress.completed + progress.failed, done_before_batch_) - done_before_batch_;
  reports::Json batch = {{"done", done},
                         {"total", done + progress.queued + progress.importing},
                         {"seconds", std::chrono::duration<double>(Clock::now() - batch_start_).count()}};
  if (!job_.empty()) batch["job"] = {{"path", job_}, {"fraction", job_fraction_}};
  return batch;
}

}  // namespace galley::dashboard
