// Reads one model from its file into canonical data on two threads, as a cook's first step does, and stores
// nothing.
#include <fmt/core.h>

#include "base/thread_pool.h"
#include "base/try.h"
#include "kinds/mesh/import/model_formats.h"
#include "platform/files.h"

namespace galley {
namespace {

class LoneImport final : public ImportContext {
 public:
  LoneImport(ByteSpan source, std::string_view extension) : source_(source), extension_(extension) {}

  std::size_t ProductBytes() const { return product_bytes_; }

  ByteSpan Source() const override { return source_; }
  std::string_view Extension() const override { return extension_; }
  Result<ByteSpan> Read(std::string_view /*path*/, PathSearch /*search*/) override {
    return NotFound("no other file is read");
  }
  void Add(ImportedAsset asset) override { product_bytes_ += asset.product.size(); }
  const Settings& GetSettings() const override { return settings_; }
  Status CheckLimit(Limit /*limit*/, std::uint64_t /*amount*/) override { return {}; }
  void Warn(std::string /*message*/, std::string /*help*/) override {}
  void Note(std::string /*message*/, std::string /*help*/) override {}
  void SetProgress(float /*fraction*/) override {}
  void Log(std::string_view /*line*/) override {}
  bool IsCancelled() const override { return false; }
  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) override {
    pool_.ParallelFor(count, chunk);
  }

 private:
  ByteSpan source_;
  std::string_view extension_;
  Settings settings_;
  ThreadPool pool_{1};  ///< The caller is the second thread.
  std::size_t product_bytes_ = 0;
};

Status Import(std::string_view path) {
  GALLEY_ASSIGN(const FileContent file, ReadFile(DiskPath(std::string(path))));
  LoneImport import(file.bytes, path.substr(path.rfind('.') + 1));
  for (const auto& importer : mesh::MakeModelImporters()) {
    if (importer->CanImport(import.Extension())) GALLEY_TRY(importer->Import(import));
  }
  if (import.ProductBytes() == 0) return Invalid("that is not a model");
  fmt::print("{} bytes of canonical data\n", import.ProductBytes());
  return {};
}

}  // namespace
}  // namespace galley

int main(int argc, char** argv) {
  const galley::Status imported =
      argc == 2 ? galley::Import(argv[1]) : galley::Invalid("usage: bench-import MODEL");
  if (!imported) fmt::print(stderr, "{}\n", imported.GetError().message);
  return imported ? 0 : 1;
}
