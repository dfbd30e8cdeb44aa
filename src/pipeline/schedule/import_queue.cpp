#include "pipeline/schedule/import_queue.h"

namespace galley {
namespace {

std::size_t Level(Priority priority) {
  return static_cast<std::size_t>(priority);
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the path is moved into the table.
bool ImportQueue::Push(QueuedSource source) {
  const std::lock_guard lock(mutex_);
  const auto [found, is_new] = places_.FindOrAdd(std::move(source.path));
  is_new ? Line(found.first, found.second, source.priority)
         : RaiseLocked(found.first, found.second, source.priority);
  return is_new;
}

bool ImportQueue::Raise(const VirtualPath& path, Priority priority) {
  const std::lock_guard lock(mutex_);
  Place* place = places_.Find(path);
  if (place != nullptr) RaiseLocked(path, *place, priority);
  return place != nullptr;
}

std::optional<QueuedSource> ImportQueue::Pop(Priority lowest) {
  if (Size(lowest) == 0) return std::nullopt;
  const std::lock_guard lock(mutex_);
  for (std::size_t level = lines_.size(); level-- > Level(lowest);) {
    for (std::deque<LineEntry>& line = lines_[level]; !line.empty();) {
      LineEntry first = std::move(line.front());
      line.pop_front();
      const Place* place = places_.Find(first.path);
      if (place == nullptr || place->ticket != first.ticket) continue;
      QueuedSource source{std::move(first.path), place->priority};
      places_.Erase(source.path);
      --sizes_[level];
      return source;
    }
  }
  return std::nullopt;
}

bool ImportQueue::Remove(const VirtualPath& path) {
  const std::lock_guard lock(mutex_);
  const Place* place = places_.Find(path);
  if (place == nullptr) return false;
  --sizes_[Level(place->priority)];
  places_.Erase(path);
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
