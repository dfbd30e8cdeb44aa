#include "cli/pack_setup.h"

#include <algorithm>

#include "pipeline/upkeep/stored_results.h"
#include "steps/guarded.h"

namespace galley::cli {
namespace {

class StoreAsCache final : public PackCache {
 public:
  explicit StoreAsCache(std::unique_ptr<StoredResults> results) : results_(std::move(results)) {}

  std::optional<Bytes> Get(const Hash& key) override { return results_->Get(key); }
  void Put(const Hash& key, ByteSpan value) override { results_->Put(key, value); }

 private:
  std::unique_ptr<StoredResults> results_;
};

}  // namespace

SourceFilter MatchingAnyOf(std::vector<Glob> globs) {
  return [globs = std::move(globs)](std::string_view path) {
    const VirtualPath source = VirtualPath::Trusted(std::string(path));
    return !source.IsRoot() &&
           std::ranges::any_of(globs, [&](const Glob& glob) { return glob.Matches(source); });
  };
}

PackOptions PackOptionsOf(const PackConfig& config) {
  PackOptions options{.size_cap = config.size_cap};
  options.groups.push_back({std::string(kMainGroup), MatchingAnyOf({}), {config.codec, config.level}});
  for (const PackGroupConfig& group : config.groups) {
    options.groups.push_back({group.name,
                              MatchingAnyOf(group.globs),
                              {group.codec.value_or(config.codec), group.level.value_or(config.level)}});
  }
  if (!config.may_move_to_main.empty()) options.may_move_to_main = MatchingAnyOf(config.may_move_to_main);
  return options;
}

std::unique_ptr<PackCache> OpenPackCache(const Catalog& catalog) {
  Result<std::unique_ptr<StoredResults>> results = StoredResults::Open(catalog.GetProject().Root());
  return results ? std::make_unique<StoreAsCache>(*std::move(results)) : nullptr;
}

CookedAssets CookedAssetsOf(const Catalog& catalog, PackCache* cache) {
  CookedAssets cooked = {catalog.GetProject().GameData(), {}, cache};
  const StepTable& steps = catalog.GetProject().Steps();
  for (const auto& [kind, look] : steps.Looks()) {
    const Registered<Cooker>* cooker = steps.CookerFor(kind);
    if (cooker == nullptr) continue;
    cooked.finders[std::string(kind.Name())] = {
        cooker->identity, [cooker](ByteSpan bytes) {
          // A studio's cooker may throw. Its bytes are then packed as any others are.
          const Result<std::vector<BlockGrid>> grids =
              Guarded([&]() -> Result<std::vector<BlockGrid>> { return cooker->step->Blocks(bytes); });
          return grids ? *grids : std::vector<BlockGrid>();
        }};
  }
  return cooked;
}

}  // namespace galley::cli
