// The context for a cooker's work that a front asks for outside any cook, such as a comparison with the
// source.
#pragma once

#include <atomic>

#include "base/thread_pool.h"
#include "galley/job.h"

namespace galley::reports {

class AsideJob final : public JobContext {
 public:
  AsideJob(const Settings& settings, const std::atomic<bool>& cancelled, ThreadPool& pool)
      : settings_(settings), cancelled_(cancelled), pool_(pool) {}

  const Settings& GetSettings() const override { return settings_; }
  Status CheckLimit(Limit /*limit*/, std::uint64_t /*amount*/) override { return {}; }  // It has cooked.
  void Warn(std::string /*message*/, std::string /*help*/) override {}
  void Note(std::string /*message*/, std::string /*help*/) override {}
  void SetProgress(float /*fraction*/) override {}
  void Log(std::string_view /*line*/) override {}
  bool IsCancelled() const override { return cancelled_; }
  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) override {
    pool_.ParallelFor(count, [&](std::size_t index) {
      if (!cancelled_) chunk(index);
    });
  }

 private:
  const Settings& settings_;
  const std::atomic<bool>& cancelled_;
  ThreadPool& pool_;
};

}  // namespace galley::reports
