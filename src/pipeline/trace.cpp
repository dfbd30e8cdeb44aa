#include "pipeline/trace.h"

namespace galley {

void Trace::Add(std::string activity, std::string source, Clock::time_point start) {
  constexpr std::chrono::microseconds kShortestPause{50};
  const Clock::duration end = Clock::now() - start_;
  const std::lock_guard lock(mutex_);
  const auto [place, is_new] = lanes_.try_emplace(std::this_thread::get_id());
  Lane& lane = place->second;
  if (is_new) {
    lane.thread = static_cast<unsigned>(lanes_.size());
  } else if (Span& last = spans_[lane.last_span]; last.activity == activity && last.source == source) {
    const Clock::duration pause = start - start_ - last.start - last.length;
    if (pause >= Clock::duration() && pause < kShortestPause) {
      last.length = end - last.start;
      return;
    }
  }
  lane.last_span = spans_.size();
  spans_.push_back(
      {std::move(activity), std::move(source), start - start_, end - (start - start_), lane.thread});
}

std::vector<Trace::Span> Trace::Spans() const {
  const std::lock_guard lock(mutex_);
  return spans_;
}

}  // namespace galley
