#include "worker/host/task.h"

#include "base/try.h"

namespace galley {
namespace {

class WorkerTask final : public Importer {
 public:
  WorkerTask(StepInfo info, TaskFunction function) : info_(std::move(info)), function_(std::move(function)) {}

  StepInfo Info() const override { return info_; }
  bool CanImport(std::string_view /*extension*/) const override { return false; }

  Status Import(ImportContext& context) const override {
    GALLEY_ASSIGN(Bytes output, function_(context.Source(), context));
    context.Add({.product = std::move(output)});
    return {};
  }

 private:
  StepInfo info_;
  TaskFunction function_;
};

}  // namespace

std::unique_ptr<Importer> MakeWorkerTask(StepInfo info, TaskFunction function) {
  return std::make_unique<WorkerTask>(std::move(info), std::move(function));
}

}  // namespace galley
