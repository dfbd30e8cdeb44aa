#include "pipeline/watch/pending_changes.h"

#include <algorithm>

namespace galley {
namespace {

using namespace std::chrono_literals;
using Type = FileEvent::Type;

// Some programs keep a file open for good, so one that has been quiet this long is taken as it is.
constexpr auto kOpenFileWait = 2s;
constexpr auto kAppearedWait = 50ms;
constexpr auto kLoneNewFileWait = 10ms;
constexpr auto kGroupWait = 250ms;
constexpr auto kLongestGroupWait = 10s;

}  // namespace

void PendingChanges::Note(const VirtualPath& path, Type type, Familiarity familiarity, Time now) {
  const auto [found, is_new] = changes_.try_emplace(path, Change{Type::kWritten, Familiarity::kKnown});
  if (!is_new && type == Type::kTouched) return;
  const Change before = found->second;
  found->second = {type, is_new ? familiarity : before.familiarity,
                   now + (type == Type::kWriting    ? kOpenFileWait
                          : type == Type::kAppeared ? kAppearedWait
                                                    : 0ms),
                   before.is_moving};
  Regroup(before, found->second, now);
}

void PendingChanges::NoteMove(const VirtualPath& path, Time now) {
  const auto found = changes_.find(path);
  if (found == changes_.end()) return;
  const Change before = found->second;
  found->second.is_moving = true;
  Regroup(before, found->second, now);
}

bool PendingChanges::IsMoving(const VirtualPath& path) const {
  const auto found = changes_.find(path);
  return found != changes_.end() && found->second.is_moving;
}

void PendingChanges::Regroup(const Change& before, const Change& after, Time now) {
  if (group_size_ == 0) group_start_ = now;
  group_size_ = group_size_ + (after.IsInGroup() ? 1 : 0) - (before.IsInGroup() ? 1 : 0);
  if (!after.IsInGroup()) return;
  const bool is_lone_new_file =
      group_size_ == 1 && !after.is_moving && after.familiarity == Familiarity::kNew;
  group_ready_ =
      std::min(now + (is_lone_new_file ? kLoneNewFileWait : kGroupWait), group_start_ + kLongestGroupWait);
}

std::vector<VirtualPath> PendingChanges::TakeReady(Time now) {
  std::vector<VirtualPath> ready;
  for (const auto& [path, change] : changes_) {
    if (ReadyTime(path, change) <= now) ready.push_back(path);
  }
  for (const VirtualPath& path : ready) group_size_ -= changes_.extract(path).mapped().IsInGroup() ? 1 : 0;
  if (now >= group_ready_) group_start_ = now;
  return ready;
}

std::optional<PendingChanges::Time> PendingChanges::NextReady() const {
  std::optional<Time> next;
  for (const auto& [path, change] : changes_)
    next = std::min(next.value_or(Time::max()), ReadyTime(path, change));
  return next;
}

std::vector<VirtualPath> PendingChanges::BeingWritten() const {
  std::vector<VirtualPath> paths;
  for (const auto& [path, change] : changes_) {
    if (change.type == Type::kWriting) paths.push_back(path);
  }
  return paths;
}

PendingChanges::Time PendingChanges::ReadyTime(const VirtualPath& path, const Change& change) const {
  bool waits = change.IsInGroup();
  // While a folder moves, a path within it may already mean another file.
  for (VirtualPath folder = path.Parent(); !waits && group_size_ > 0 && !folder.IsRoot();
       folder = folder.Parent())
    waits = IsMoving(folder);
  if (!waits) return change.ready;
  // One half of a move must not be left out for having just been made again.
  return change.is_moving && change.type != Type::kWriting ? group_ready_
                                                           : std::max(change.ready, group_ready_);
}

}  // namespace galley
