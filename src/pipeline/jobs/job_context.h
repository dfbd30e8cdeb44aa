// The part of a context that imports and cooks share.
#pragma once

#include <algorithm>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "base/text.h"
#include "base/try.h"
#include "pipeline/jobs/job_services.h"
#include "platform/system.h"
#include "steps/guarded.h"

namespace galley {

template <typename Interface>
class BasicJobContext : public Interface {
 public:
  BasicJobContext(const JobServices& services, const VirtualPath& source, const Settings& settings,
                  const JobLimits& limits, const std::atomic<bool>& cancelled)
      : services_(services),
        source_(source),
        settings_(settings),
        cancelled_(cancelled),
        limits_(limits),
        meter_(limits.inputs) {}

  const Settings& GetSettings() const override { return settings_; }
  Status CheckLimit(Limit limit, std::uint64_t amount) override { return meter_.Check(limit, amount); }
  void Warn(std::string message, std::string help) override {
    Keep({Severity::kWarning, "", 0, ValidUtf8(message), std::move(help)});
  }
  void Note(std::string message, std::string help) override {
    Keep({Severity::kNote, "", 0, ValidUtf8(message), std::move(help)});
  }
  void Log(std::string_view line) override { services_.feed.Log(source_, line); }
  bool IsCancelled() const override { return cancelled_ || has_fault_ || IsLate(); }

  void SetProgress(float fraction) override {
    const int percent = fraction > 0 ? static_cast<int>(std::min(fraction, 1.0F) * 100) : 0;
    if (percent_.exchange(percent) != percent)
      services_.feed.Progress(source_, static_cast<float>(percent) / 100);
  }

  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) override {
    const std::thread::id caller = std::this_thread::get_id();
    services_.pool.ParallelFor(count, [&](std::size_t index) {
      if (IsCancelled()) return;
      const TraceScope traced(std::this_thread::get_id() != caller ? services_.trace : nullptr, "help", {},
                              source_.Text());
      const Status ran = Guarded([&] {
        chunk(index);
        return Status();
      });
      if (!ran) Fault(ran.GetError());
    });
  }

  Result<Bytes> RunInWorker(const WorkerTask& task, ByteSpan input, ImportContext* import) override {
    return services_.workers.Run(task, input, limits_, *this, import);
  }

  /// From now on the main input is the source's file, which `hashes` describe. They must outlive the context.
  void ReadSourceInPieces(const BlockHashes& hashes) { source_hashes_ = &hashes; }
  bool HasLostSource() const { return has_lost_source_; }

  ByteSize MainInputSize() const override {
    return source_hashes_ != nullptr ? source_hashes_->info.size : Interface::MainInputSize();
  }

  Status ReadMainInput(std::uint64_t offset, std::span<std::uint8_t> out) override {
    if (source_hashes_ == nullptr) return Interface::ReadMainInput(offset, out);
    if (!InBounds(offset, out.size(), MainInputSize().bytes))
      return Invalid("a read goes past the end of the file");
    Status read = services_.files.ReadPart(source_, *source_hashes_, offset, out);
    if (read) return read;
    // The step may shrug the error off, and its result must still not be kept.
    has_lost_source_ = true;
    Fault(read.GetError());
    return read;
  }

  /// Calls the step. Its result is overruled by anything that went wrong around it, which it may not know of.
  auto Run(const auto& step) -> decltype(step()) {
    auto result = Guarded(step);
    if (cancelled_) return Error{ErrorCode::kCancelled, "cancelled"};
    if (fault_) return *fault_;
    if (IsLate())
      return PastLimit("it took too long", "job_seconds",
                       static_cast<std::uint64_t>(limits_.job_time.count()), "simplify it");
    if (result) GALLEY_TRY(meter_.Verdict());
    return result;
  }

  std::vector<Diagnostic> TakeDiagnostics() { return std::move(diagnostics_); }
  InputNeeds Needs() const { return meter_.Needs(); }

 protected:
  const JobServices& Services() const { return services_; }
  const VirtualPath& SourcePath() const { return source_; }
  Status Verdict() const { return meter_.Verdict(); }

  void Keep(Diagnostic diagnostic) {
    const std::lock_guard lock(mutex_);
    if (kept_.insert(HashOfPacked(diagnostic)).second) diagnostics_.push_back(std::move(diagnostic));
  }

  void Fault(const Error& error) {
    const std::lock_guard lock(mutex_);
    if (!fault_) fault_ = error;
    has_fault_ = true;
  }

 private:
  bool IsLate() const { return CoarseTime() - start_ > limits_.job_time; }

  const JobServices& services_;
  const VirtualPath& source_;
  const Settings& settings_;
  const std::atomic<bool>& cancelled_;
  const JobLimits& limits_;
  LimitMeter meter_;
  std::chrono::milliseconds start_ = CoarseTime();
  std::atomic<int> percent_ = 0;
  std::atomic<bool> has_fault_ = false;
  const BlockHashes* source_hashes_ = nullptr;
  std::atomic<bool> has_lost_source_ = false;
  std::mutex mutex_;
  std::optional<Error> fault_;
  std::vector<Diagnostic> diagnostics_;
  std::unordered_set<Hash> kept_;
};

}  // namespace galley
