#include "pipeline/graph/loop_finder.h"

#include <algorithm>
#include <cassert>

namespace galley {

// This is Tarjan's search for strongly connected components, with a stack of its own so that a long chain
// cannot overflow the thread's. `open` lists the sources that were reached and have no answer yet. Each frame
// remembers the earliest place in that list which its source leads back to. A source that leads back to
// nothing before itself closes a group, made of itself and all that is after it in the list.
std::optional<LoopId> LoopFinder::LoopOf(const VirtualPath& source, const TargetsOf& targets_of) {
  if (const auto known = answers_.find(source); known != answers_.end()) return known->second;

  struct Frame {
    std::size_t place;
    std::span<const VirtualPath> targets_left;
    std::size_t earliest_reached = SIZE_MAX;
  };
  std::vector<const VirtualPath*> open;
  std::unordered_map<std::string_view, std::size_t> places;
  std::vector<Frame> frames;
  const auto enter = [&](const VirtualPath& path) {
    places.emplace(path.Text(), open.size());
    frames.push_back({open.size(), targets_of(path)});
    open.push_back(&path);
  };

  for (enter(source); !frames.empty();) {
    Frame& frame = frames.back();
    if (!frame.targets_left.empty()) {
      const VirtualPath& target = frame.targets_left.front();
      frame.targets_left = frame.targets_left.subspan(1);
      if (answers_.contains(target)) continue;
      if (const auto reached = places.find(target.Text()); reached != places.end()) {
        frame.earliest_reached = std::min(frame.earliest_reached, reached->second);
      } else {
        enter(target);
      }
      continue;
    }
    const Frame finished = frame;
    frames.pop_back();
    if (finished.earliest_reached < finished.place) {
      frames.back().earliest_reached = std::min(frames.back().earliest_reached, finished.earliest_reached);
      continue;
    }
    const bool is_loop = finished.earliest_reached == finished.place;
    const std::optional<LoopId> loop = is_loop ? std::optional(LoopId{++loop_count_}) : std::nullopt;
    assert(is_loop || open.size() == finished.place + 1);
    for (; open.size() > finished.place; open.pop_back()) answers_.emplace(*open.back(), loop);
  }
  return answers_.at(source);
}

void LoopFinder::Forget(const VirtualPath& source, const ReferrersOf& referrers_of) {
  if (answers_.empty()) return;
  for (std::vector<VirtualPath> pending = {source}; !pending.empty();) {
    const VirtualPath path = std::move(pending.back());
    pending.pop_back();
    if (answers_.erase(path) == 0) continue;
    for (VirtualPath& referrer : referrers_of(path)) pending.push_back(std::move(referrer));
  }
}

}  // namespace galley
