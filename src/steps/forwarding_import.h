#pragma once

#include "galley/importer.h"

namespace galley {

/// The base of an import that runs inside another job. Its settings, diagnostics and workers are that job's.
class ForwardingImport : public ImportContext {
 public:
  explicit ForwardingImport(JobContext& job) : outer_job_(job) {}

  const Settings& GetSettings() const override { return outer_job_.GetSettings(); }
  Status CheckLimit(Limit limit, std::uint64_t amount) override {
    return outer_job_.CheckLimit(limit, amount);
  }
  void Warn(std::string message, std::string help) override {
    outer_job_.Warn(std::move(message), std::move(help));
  }
  void Note(std::string message, std::string help) override {
    outer_job_.Note(std::move(message), std::move(help));
  }
  void SetProgress(float fraction) override { outer_job_.SetProgress(fraction); }
  void Log(std::string_view line) override { outer_job_.Log(line); }
  bool IsCancelled() const override { return outer_job_.IsCancelled(); }
  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) override {
    outer_job_.ParallelFor(count, chunk);
  }
  Result<Bytes> RunInWorker(const WorkerTask& task, ByteSpan input, ImportContext* import) override {
    return outer_job_.RunInWorker(task, input, import);
  }

 private:
  JobContext& outer_job_;
};

}  // namespace galley
