#include "support/fake_contexts.h"

#include "base/try.h"

namespace galley::test {
namespace {

class FakeWorkerContext final : public FakeJob<WorkerContext> {
 public:
  explicit FakeWorkerContext(ImportContext* import) : import_(import) {}

  Result<std::string> ScratchFolder() override { return Unsupported("this test has no scratch folder"); }
  ImportContext* Import() override { return import_; }

 private:
  ImportContext* import_;
};

}  // namespace

Result<ByteSpan> FakeImportContext::Read(std::string_view path, PathSearch /*search*/) {
  const auto found = files.find(path);
  if (found == files.end()) return NotFound('"' + std::string(path) + "\" is not in the project");
  return ByteSpan(found->second);
}

void FakeImportContext::Add(ImportedAsset asset) {
  if (asset.product_is_source) asset.product = source;
  assets.push_back(std::move(asset));
}

Result<Bytes> FakeImportContext::RunInWorker(const WorkerTask& task, ByteSpan input, ImportContext* import) {
  FakeWorkerContext worker(import);
  for (const WorkerTask& known : worker_tasks) {
    if (known.name == task.name) return known.run(input, worker);
  }
  return Unsupported("no worker runs " + std::string(task.name) + " in this test");
}

}  // namespace galley::test
