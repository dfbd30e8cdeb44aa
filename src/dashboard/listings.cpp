#include "dashboard/listings.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "dashboard/query.h"

namespace galley::dashboard {
namespace {

using reports::Json;

constexpr std::size_t kTilesInPage = 120;  // As in page/asset_pages.js.
constexpr std::size_t kMostProblems = 100;
constexpr std::size_t kMostSlowJobs = 50;

/// A material or an atlas has no picture of its own, and borrows that of its first colour texture.
const IndexedAsset* PictureOf(const AssetIndex& index, const IndexedAsset& asset) {
  if (asset.has_preview) return &asset;
  for (const AssetId id : asset.dependencies) {
    const IndexedAsset* used = index.Find(id);
    if (used != nullptr && used->has_preview && used->is_colour) return used;
  }
  return nullptr;
}

Json ListSome(const AssetIndex& index, const std::set<std::string_view>& paths) {
  Json sources = Json::array();
  for (auto path = paths.begin(); path != paths.end() && sources.size() < kMostProblems; ++path) {
    const IndexedSource& source = index.GetSources().find(*path)->second;
    sources.push_back({{"source", source.path},
                       {"has_cooked", source.HasCooked()},
                       {"diagnostics", reports::ToJson(source.diagnostics)}});
  }
  return {{"count", paths.size()}, {"sources", std::move(sources)}};
}

double SecondsOf(std::chrono::microseconds time) {
  return std::chrono::duration<double>(time).count();
}

}  // namespace

Json DescribeTile(const AssetIndex& index, const IndexedAsset& asset) {
  constexpr std::array<std::string_view, 4> kHealth = {"sound", "waiting", "warned", "failed"};
  Json tile = {{"id", asset.id.ToString()},
               {"name", asset.name},
               {"source", asset.source->path},
               {"is_main", &asset == &asset.source->assets.front()},
               {"kind", asset.kind.Name()},
               {"size", asset.size.bytes},
               {"health", kHealth[static_cast<std::size_t>(asset.source->health)]}};
  if (const IndexedAsset* picture = PictureOf(index, asset))
    tile["preview"] = {{"kind", picture->kind.Name()}, {"hash", picture->output.ToString()}};
  return tile;
}

Json ListProblems(const AssetIndex& index) {
  return {{"failed", ListSome(index, index.Failed())}, {"warned", ListSome(index, index.Warned())}};
}

Json ListSlowest(const AssetIndex& index) {
  std::vector<const IndexedSource*> timed;
  std::chrono::microseconds total{};
  for (const auto& [path, source] : index.GetSources()) {
    if (source.job_time.count() > 0) timed.push_back(&source);
    total += source.job_time;
  }
  const auto end = timed.begin() + static_cast<std::ptrdiff_t>(std::min(timed.size(), kMostSlowJobs));
  std::partial_sort(timed.begin(), end, timed.end(), [](const IndexedSource* a, const IndexedSource* b) {
    return std::tie(b->job_time, a->path) < std::tie(a->job_time, b->path);
  });
  Json jobs = Json::array();
  for (auto source = timed.begin(); source != end; ++source)
    jobs.emplace_back(DescribeTile(index, (*source)->assets.front()))["seconds"] =
        SecondsOf((*source)->job_time);
  return {{"count", timed.size()}, {"seconds", SecondsOf(total)}, {"jobs", std::move(jobs)}};
}

std::vector<const IndexedAsset*> FindUsers(const AssetIndex& index, const IndexedAsset& asset) {
  std::unordered_set<AssetId> ids = {asset.id};
  if (&asset == &asset.source->assets.front()) {
    for (const IndexedAsset& part : asset.source->assets) ids.insert(part.id);
  }
  std::vector<const IndexedAsset*> users;
  for (const auto& [path, source] : index.GetSources()) {
    for (const IndexedAsset& user : source.assets) {
      if (std::ranges::any_of(user.dependencies, [&](AssetId id) { return ids.contains(id); }) &&
          !ids.contains(user.id))
        users.push_back(&user);
    }
  }
  return users;
}

Json AssetSearch::Page(const SearchTerms& terms, std::size_t offset) {
  if (revision_ != index_.Revision() || terms != terms_) {
    terms_ = terms;
    revision_ = index_.Revision();
    Run();
  }
  Json assets = Json::array();
  for (std::size_t at = offset; at < matches_.size() && assets.size() < kTilesInPage; ++at)
    assets.push_back(DescribeTile(index_, *matches_[at]));
  return {{"total", matches_.size()}, {"kinds", kinds_}, {"assets", std::move(assets)}};
}

void AssetSearch::Run() {
  const Query query(terms_.text);
  const std::optional<AssetId> id = AssetId::Parse(terms_.text);
  matches_.clear();
  kinds_.clear();
  for (const auto& [path, source] : index_.GetSources()) {
    for (const IndexedAsset& asset : source.assets) {
      if (asset.id != id && !query.Matches(asset.search_text)) continue;
      ++kinds_[asset.kind.Name()];
      if (terms_.kind.empty() || terms_.kind == asset.kind.Name()) matches_.push_back(&asset);
    }
  }
  using Match = const IndexedAsset*;
  if (terms_.order == SearchTerms::Order::kSize)
    std::stable_sort(matches_.begin(), matches_.end(), [](Match a, Match b) { return a->size > b->size; });
  if (terms_.order == SearchTerms::Order::kRecent) {
    std::stable_sort(matches_.begin(), matches_.end(),
                     [](Match a, Match b) { return a->source->cooked_at > b->source->cooked_at; });
  }
}

Json DescribeLooks(const StepTable& steps) {
  Json looks = Json::array();
  for (const auto& [kind, look] : steps.Looks())
    looks.push_back({{"kind", kind.Name()},
                     {"color", fmt::format("#{:06x}", look.color & 0xffffffU)},
                     {"icon", look.icon}});
  return looks;
}

}  // namespace galley::dashboard
