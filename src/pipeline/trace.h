// What each thread did and when, for `cook --trace`.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace galley {

/// Safe on any thread.
class Trace {
 public:
  using Clock = std::chrono::steady_clock;

  struct Span {
    std::string activity;  ///< Such as "cook texture".
    std::string source;
    Clock::duration start{};  ///< Since the trace began.
    Clock::duration length{};
    unsigned thread = 0;  ///< Counted from 1, in order of appearance.
  };

  /// From `start` until now, on this thread. Repeats with no pause between them make one span.
  void Add(std::string activity, std::string source, Clock::time_point start);

  std::vector<Span> Spans() const;

 private:
  struct Lane {
    unsigned thread = 0;
    std::size_t last_span = 0;
  };

  Clock::time_point start_ = Clock::now();
  mutable std::mutex mutex_;
  std::vector<Span> spans_;
  std::map<std::thread::id, Lane> lanes_;
};

/// Times a scope. With no trace it costs a test of the pointer. The texts must outlive it.
class TraceScope {
 public:
  TraceScope(Trace* trace, std::string_view verb, std::string_view step = {}, std::string_view source = {})
      : trace_(trace), verb_(verb), step_(step), source_(source) {
    if (trace_ != nullptr) start_ = Trace::Clock::now();
  }
  TraceScope(const TraceScope&) = delete;
  TraceScope& operator=(const TraceScope&) = delete;
  ~TraceScope() {
    if (trace_ != nullptr)
      trace_->Add(std::string(verb_).append(step_.empty() ? "" : " ").append(step_), std::string(source_),
                  start_);
  }

 private:
  Trace* trace_;
  std::string_view verb_;
  std::string_view step_;
  std::string_view source_;
  Trace::Clock::time_point start_;
};

}  // namespace galley
