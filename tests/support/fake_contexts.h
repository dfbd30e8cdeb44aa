// Contexts that run one importer or cooker with no pipeline around it. Tests set and read the members.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/thread_pool.h"
#include "galley/cooker.h"
#include "galley/importer.h"
#include "steps/input_limits.h"

namespace galley::test {

template <typename Context>
class FakeJob : public Context {
 public:
  Settings settings;
  InputLimits limits;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  bool cancelled = false;
  ThreadPool* pool =
      nullptr;  ///< Without one, chunks run on the caller, last first, to expose order dependence.

  const Settings& GetSettings() const override { return settings; }
  Status CheckLimit(Limit limit, std::uint64_t amount) override { return limits.Check(limit, amount); }
  void Warn(std::string message, std::string /*help*/) override { Keep(warnings, std::move(message)); }
  void Note(std::string message, std::string /*help*/) override { Keep(notes, std::move(message)); }
  void SetProgress(float /*fraction*/) override {}
  void Log(std::string_view /*line*/) override {}
  bool IsCancelled() const override { return cancelled; }

  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) override {
    if (cancelled) return;
    if (pool != nullptr) return pool->ParallelFor(count, chunk);
    while (count > 0) chunk(--count);
  }

 private:
  void Keep(std::vector<std::string>& list, std::string message) {
    const std::lock_guard lock(mutex_);
    list.push_back(std::move(message));
  }

  std::mutex mutex_;
};

class FakeImportContext final : public FakeJob<ImportContext> {
 public:
  Bytes source;
  std::string extension;
  std::map<std::string, Bytes, std::less<>> files;  ///< By the exact path that the importer asks for.
  std::vector<ImportedAsset> assets;
  std::vector<WorkerTask> worker_tasks;  ///< `RunInWorker` runs these in the test's own process.

  ByteSpan Source() const override { return source; }
  std::string_view Extension() const override { return extension; }
  Result<ByteSpan> Read(std::string_view path, PathSearch search) override;
  void Add(ImportedAsset asset) override;
  Result<Bytes> RunInWorker(const WorkerTask& task, ByteSpan input, ImportContext* import) override;
};

class FakeCookContext final : public FakeJob<CookContext> {
 public:
  Bytes product;
  Platform platform = Platform::kDesktop;
  Settings spare_settings;

  ByteSpan Product() const override { return product; }
  Platform GetPlatform() const override { return platform; }
  Settings GetSpareSettings() const override { return spare_settings; }
};

}  // namespace galley::test
