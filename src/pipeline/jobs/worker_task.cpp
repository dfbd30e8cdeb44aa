#include "pipeline/jobs/worker_task.h"

#include "base/try.h"
#include "steps/forwarding_import.h"

namespace galley {
namespace {

class TaskCall final : public ForwardingImport {
 public:
  TaskCall(JobContext& job, ByteSpan input, Bytes& output)
      : ForwardingImport(job), input_(input), output_(output) {}

  ByteSpan Source() const override { return input_; }
  std::string_view Extension() const override { return {}; }
  void Add(ImportedAsset asset) override { output_ = std::move(asset.product); }
  Result<ByteSpan> Read(std::string_view /*path*/, PathSearch /*search*/) override {
    return Unsupported("a cook reads no files");
  }

 private:
  ByteSpan input_;
  Bytes& output_;
};

}  // namespace

Result<Bytes> RunWorkerTask(WorkerPool& workers, const JobLimits& limits, std::string_view task,
                            std::uint32_t version, ByteSpan input, JobContext& job) {
  Bytes output;
  TaskCall call(job, input, output);
  GALLEY_TRY(workers.Import(task, version, limits, call));
  return output;
}

}  // namespace galley
