#include "pipeline/schedule/import_queue.h"

namespace galley {
namespace {

std::size_t Level(Priority priority) {
  return static_cast<std::size_t>(priority);
}

}  // namespace

bool ImportQueue::Push(QueuedSource source) {
  const std::lock_guard lock(mutex_);
  const auto [found, is_new] = places_.try_emplace(std::move(source.path), Place{.memory = source.memory});
  is_new ? Line(found->first, found->second, source.priority)
         : RaiseLocked(found->first, found->second, source.priority);
  return is_new;
}

bool ImportQueue::Raise(const VirtualPath& path, Priority priority) {
  const std::lock_guard lock(mutex_);
  const auto found = places_.find(path);
  if (found != places_.end()) RaiseLocked(path, found->second, priority);
  return found != places_.end();
}

std::optional<QueuedSource> ImportQueue::Pop(Priority lowest) {
  if (Size(lowest) == 0) return std::nullopt;
  const std::lock_guard lock(mutex_);
  for (std::size_t level = lines_.size(); level-- > Level(lowest);) {
    for (std::deque<Slot>& line = lines_[level]; !line.empty();) {
      Slot slot = std::move(line.front());
      line.pop_front();
      const auto found = places_.find(slot.path);
      if (found == places_.end() || found->second.ticket != slot.ticket) continue;
      QueuedSource source{std::move(slot.path), found->second.priority, found->second.memory};
      places_.erase(found);
      --sizes_[level];
      return source;
    }
  }
  return std::nullopt;
}

bool ImportQueue::Remove(const VirtualPath& path) {
  const std::lock_guard lock(mutex_);
  const auto found = places_.find(path);
  if (found == places_.end()) return false;
  --sizes_[Level(found->second.priority)];
  places_.erase(found);
  return true;
}

std::size_t ImportQueue::Size(Priority lowest) const {
  std::size_t size = 0;
  for (std::size_t level = Level(lowest); level < sizes_.size(); ++level) size += sizes_[level];
  return size;
}

void ImportQueue::Line(const VirtualPath& path, Place& place, Priority priority) {
  place.priority = priority;
  place.ticket = ++last_ticket_;
  lines_[Level(priority)].push_back({path, place.ticket});
  ++sizes_[Level(priority)];
}

void ImportQueue::RaiseLocked(const VirtualPath& path, Place& place, Priority priority) {
  if (priority <= place.priority) return;
  const Priority old = place.priority;
  Line(path, place, priority);
  --sizes_[Level(old)];
}

}  // namespace galley
