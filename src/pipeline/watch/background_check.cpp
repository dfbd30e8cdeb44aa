#include "pipeline/watch/background_check.h"

#include <algorithm>

#include "pipeline/files/spelling.h"
#include "platform/file_identity.h"
#include "platform/system.h"

namespace galley {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kLooksInStretch = 1024;
constexpr int kRestPerWork = 100;

// A stretch can also be slow because the machine is busy, which is no reason to stay away for minutes.
constexpr auto kLongestRest = 2s;

constexpr auto kRestBetweenRounds = 500ms;
constexpr auto kShortestCloseInterval = 200ms;
constexpr auto kLongestCloseInterval = 60s;

}  // namespace

BackgroundCheck::~BackgroundCheck() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  woken_.notify_all();
  thread_.join();
}

void BackgroundCheck::AddFolder(const VirtualPath& folder) {
  const std::lock_guard lock(mutex_);
  folders_.insert(folder);
}

void BackgroundCheck::Begin() {
  const std::lock_guard lock(mutex_);
  has_begun_ = true;
  woken_.notify_all();
}

std::vector<VirtualPath> BackgroundCheck::TakeChanged() {
  const std::lock_guard lock(mutex_);
  const std::set<VirtualPath> changed = std::exchange(changed_, {});
  return {changed.begin(), changed.end()};
}

void BackgroundCheck::Run() {
  MakeThreadPatient();
  {
    std::unique_lock lock(mutex_);
    woken_.wait(lock, [&] { return has_begun_ || is_stopping_; });
  }
  stretch_start_ = Clock::now();
  while (CheckEveryFolder() && RestAfterStretch(kRestBetweenRounds)) {
  }
}

bool BackgroundCheck::CheckEveryFolder() {
  for (auto folder = FolderAfter(std::nullopt); folder; folder = FolderAfter(folder)) {
    if (!CheckFolder(*folder)) return false;
  }
  return true;
}

std::optional<VirtualPath> BackgroundCheck::FolderAfter(const std::optional<VirtualPath>& previous) {
  const std::lock_guard lock(mutex_);
  const auto next = previous ? folders_.upper_bound(*previous) : folders_.begin();
  return next != folders_.end() ? std::optional(*next) : std::nullopt;
}

bool BackgroundCheck::CheckFolder(const VirtualPath& folder) {
  const auto listing = project_.sources->List(folder);
  if (!listing) {
    // The folder may have come back, and been added again, since it could not be listed.
    const std::lock_guard lock(mutex_);
    if (!project_.sources->Stat(folder, Links::kFollow)) folders_.erase(folder);
    return true;
  }
  for (std::size_t i = 0; i < (*listing)->Count(); ++i) {
    if (!CountLook()) return false;
    const Result<FileInfo> info = (*listing)->Stat(i);
    if (!info || info->type != FileType::kFile) continue;
    const VirtualPath file = folder.Child((*listing)->Name(i));
    if (DiffersFromLastScan(file, *info)) close_list_.try_emplace(file, Stamp::kNone);
  }
  return CountLook();
}

/// A file is reported only once two looks in a row agree, since nothing tells when its writer has finished.
void BackgroundCheck::CheckCloseList() {
  const Clock::time_point start = Clock::now();
  for (auto entry = close_list_.begin(); entry != close_list_.end();) {
    const VirtualPath& file = entry->first;
    const Result<FileInfo> info = project_.sources->Stat(file, Links::kDoNotFollow);
    const Stamp stamp = info ? StampOf(*info) : Stamp::kNone;
    const bool is_quiet = std::exchange(entry->second, stamp) == stamp;
    if (info && is_quiet && DiffersFromLastScan(file, *info)) {
      const std::lock_guard lock(mutex_);
      changed_.insert(file);
    }
    const bool stays = info && (!is_quiet || HasOtherNames(file));
    entry = stays ? std::next(entry) : close_list_.erase(entry);
  }
  const Clock::time_point end = Clock::now();
  next_close_check_ = end + std::clamp<Clock::duration>(2 * kRestPerWork * (end - start),
                                                        kShortestCloseInterval, kLongestCloseInterval);
}

bool BackgroundCheck::CountLook() {
  return ++looks_in_stretch_ < kLooksInStretch || RestAfterStretch(0ms);
}

/// The close list is checked during the rest, whenever it is due.
bool BackgroundCheck::RestAfterStretch(Clock::duration least) {
  const Clock::duration work = Clock::now() - stretch_start_;
  const Clock::time_point end =
      Clock::now() + std::clamp<Clock::duration>(kRestPerWork * work, least, kLongestRest);
  do {
    if (!SleepUntil(close_list_.empty() ? end : std::min(end, next_close_check_))) return false;
    if (Clock::now() >= next_close_check_) CheckCloseList();
  } while (Clock::now() < end);
  looks_in_stretch_ = 0;
  stretch_start_ = Clock::now();
  return true;
}

bool BackgroundCheck::SleepUntil(Clock::time_point time) {
  std::unique_lock lock(mutex_);
  return !woken_.wait_until(lock, time, [&] { return is_stopping_; });
}

bool BackgroundCheck::DiffersFromLastScan(const VirtualPath& file, const FileInfo& info) const {
  const Stamp seen = project_.files.ScannedStamp(Composed(file));
  // A file that is dated in the future stays too young to trust, and scanning it again would settle nothing.
  if (seen == Stamp::kUnsure) return !IsYoung(info, Now());
  return seen != Stamp::kNone && seen != StampOf(info);
}

bool BackgroundCheck::HasOtherNames(const VirtualPath& file) const {
  const Result<FileNames> names = NamesOfFile(project_.root / file.Text());
  return names && names->count > 1;
}

}  // namespace galley
