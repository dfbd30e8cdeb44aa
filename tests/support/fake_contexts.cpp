#include "support/fake_contexts.h"

#include "base/try.h"

namespace galley::test {

Result<ByteSpan> FakeImportContext::Read(std::string_view path, PathSearch /*search*/) {
  const auto found = files.find(path);
  if (found == files.end()) return NotFound('"' + std::string(path) + "\" is not in the project");
  return ByteSpan(found->second);
}

void FakeImportContext::Add(ImportedAsset asset) {
  if (asset.product_is_source) asset.product = source;
  assets.push_back(std::move(asset));
}

Result<Bytes> FakeImportContext::RunInWorker(const WorkerTask& task, ByteSpan /*input*/,
                                             ImportContext* /*import*/) {
  return Unsupported("no worker runs " + std::string(task.name) + " in this test");
}

}  // namespace galley::test
