#include "pipeline/watch/pending_changes.h"

#include <algorithm>

namespace galley {
namespace {

using namespace std::chrono_literals;
using Type = FileEvent::Type;

// Some programs keep a file open for good, so one that has been quiet this long is taken as it is.
constexpr auto kOpenFileWait = 2s;
constexpr auto kAppearedWait = 50ms;
constexpr auto kGoneWait = 250ms;
constexpr auto kLongestGoneWait = 5s;

}  // namespace

void PendingChanges::Note(const VirtualPath& path, Type type, Familiarity familiarity, Time now) {
  const auto [found, is_new] = changes_.try_emplace(path, Change{type, familiarity, now});
  Change& change = found->second;
  if (!is_new && type == Type::kTouched) return;
  if (!is_new && change.type == Type::kGone) --gone_count_;

  // What was never known cannot be the start of a move.
  change.type = type == Type::kGone && familiarity == Familiarity::kNew ? Type::kWritten : type;
  change.ready = now + (type == Type::kWriting    ? kOpenFileWait
                        : type == Type::kAppeared ? kAppearedWait
                                                  : 0ms);
  if (change.type != Type::kGone) return;
  if (gone_count_++ == 0) first_gone_ = now;
  gone_ready_ = std::min(now + kGoneWait, first_gone_ + kLongestGoneWait);
}

std::vector<VirtualPath> PendingChanges::TakeReady(Time now) {
  std::vector<VirtualPath> ready;
  for (const auto& [path, change] : changes_) {
    if (ReadyTime(change) <= now) ready.push_back(path);
  }
  for (const VirtualPath& path : ready)
    gone_count_ -= changes_.extract(path).mapped().type == Type::kGone ? 1 : 0;
  return ready;
}

std::optional<PendingChanges::Time> PendingChanges::NextReady() const {
  std::optional<Time> next;
  for (const auto& [path, change] : changes_) next = std::min(next.value_or(Time::max()), ReadyTime(change));
  return next;
}

std::vector<VirtualPath> PendingChanges::BeingWritten() const {
  std::vector<VirtualPath> paths;
  for (const auto& [path, change] : changes_) {
    if (change.type == Type::kWriting) paths.push_back(path);
  }
  return paths;
}

PendingChanges::Time PendingChanges::ReadyTime(const Change& change) const {
  const bool may_be_a_move = change.type == Type::kGone || change.familiarity == Familiarity::kNew;
  return gone_count_ > 0 && may_be_a_move ? std::max(change.ready, gone_ready_) : change.ready;
}

}  // namespace galley
