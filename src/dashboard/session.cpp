#include "dashboard/session.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "dashboard/asset_details.h"
#include "dashboard/size_tree.h"
#include "pipeline/files/spelling.h"

namespace galley::dashboard {
namespace {

// How long one poll may spend on the index. While sources cook, the page polls four times a second.
constexpr std::chrono::milliseconds kIndexTimeWhenIdle{80};
constexpr std::chrono::milliseconds kIndexTimeWhileCooking{10};

constexpr std::size_t kMostProjectProblems = 100;

}  // namespace

Session::Session(ProjectCoordinator& coordinator, const std::atomic<bool>& closing)
    : coordinator_(coordinator),
      project_(coordinator.View()),
      pictures_(project_, closing),
      skipped_(project_, closing),
      index_(project_),
      search_(index_) {}

Json Session::State() {
  const ImportProgress progress = coordinator_.GetProgress();
  Json state = activity_.Describe(progress);
  const std::lock_guard lock(mutex_);
  index_.Update(activity_.TakeTouched(), progress.IsIdle() ? kIndexTimeWhenIdle : kIndexTimeWhileCooking);
  if (progress.IsIdle()) CheckRules();
  state.update({{"revision", index_.Revision()},
                {"backlog", index_.Backlog()},
                {"sources", index_.GetSources().size()},
                {"assets", index_.AssetCount()},
                {"size", index_.ShippedSize().bytes},
                {"looks", DescribeLooks(project_.Steps())},
                {"project_problems", reports::ToJson(ProjectProblems())}});
  return state;
}

HttpResponse Session::Answer(const HttpRequest& request) {
  // It is only ever a key into the project's own tables, and parsing would change a name with a backslash.
  const VirtualPath source = VirtualPath::Trusted(Composed(request.Parameter("source")));
  const AssetId id = AssetId::Parse(request.Parameter("id")).value_or(AssetId{});
  const std::string route = request.method + ' ' + request.path;
  if (route == "GET /api/assets") return ListAssets(request);
  if (route == "GET /api/asset") return ShowAsset(source, id);
  if (route == "GET /api/comparison") return ShowComparison(request, source, id);
  if (route == "GET /api/preview") return ShowThumbnail(request);
  if (route == "GET /api/skipped") return JsonResponse(skipped_.Search(Query(request.Parameter("q"))));
  if (route == "POST /api/reimport") {
    const Result<AssetId> queued = coordinator_.Reimport(request.Parameter("source"));
    return queued ? JsonResponse(Json::object()) : ErrorResponse(queued.GetError());
  }
  const std::lock_guard lock(mutex_);
  if (route == "GET /api/problems") return JsonResponse(ListProblems(index_));
  if (route == "GET /api/slowest") return JsonResponse(ListSlowest(index_));
  if (route == "GET /api/sizes") return JsonResponse(DescribeSizes(index_, request.Parameter("folder")));
  return ErrorResponse(HttpStatus::kNotFound, "the dashboard has no such page");
}

/// Looks for rules of galley.toml that have no effect, if that file or any source has changed.
void Session::CheckRules() {
  const std::pair now(project_.Config(), index_.Revision());
  if (std::exchange(rules_checked_at_, now) != now) rule_warnings_ = project_.RuleWarnings();
}

/// Returns the problems that belong to no source: those of galley.toml, and of files that a scan could not
/// take in.
std::vector<Diagnostic> Session::ProjectProblems() {
  const Result<FileInfo> info = StatFile(project_.Root() / kConfigFile);
  const std::optional<FileInfo> now = info ? std::optional(*info) : std::nullopt;
  // A broken one is read every time, since a second save within one clock tick can look the same.
  if (std::exchange(config_file_, now) != now || config_problem_) {
    config_problem_.reset();
    if (const auto config = project_.CheckConfigFile(); !config) {
      config_problem_ = {Severity::kError, std::string(kConfigFile), 0,
                         config.GetError().message + "; the last good settings stay in use",
                         config.GetError().help};
    }
  }
  std::vector<Diagnostic> problems = project_.FileProblems();
  problems.insert(problems.begin(), rule_warnings_.begin(), rule_warnings_.end());
  problems.resize(std::min(problems.size(), kMostProjectProblems));
  if (config_problem_) problems.insert(problems.begin(), *config_problem_);
  return problems;
}

HttpResponse Session::ListAssets(const HttpRequest& request) {
  using enum SearchTerms::Order;
  const std::string_view order = request.Parameter("order");
  const SearchTerms terms{std::string(request.Parameter("q")), std::string(request.Parameter("kind")),
                          order == "size"     ? kSize
                          : order == "recent" ? kRecent
                                              : kName};
  const std::string_view digits = request.Parameter("offset");
  std::size_t offset = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), offset);
  const std::lock_guard lock(mutex_);
  return JsonResponse(search_.Page(terms, offset));
}

HttpResponse Session::ShowAsset(const VirtualPath& path, AssetId id) {
  const std::optional<SourceSnapshot> source = project_.ReadSource(path);
  if (!source && project_.SizeOfFile(path)) return JsonResponse({{"skipped", skipped_.Explain(path)}});
  if (!source) return ErrorResponse(HttpStatus::kNotFound, "it is no longer in the project");
  Json asset = DescribeAsset(project_, path, *source, id);
  const std::lock_guard lock(mutex_);
  asset["links"] = DescribeLinks(index_, path.Text(), id);
  return JsonResponse(asset);
}

HttpResponse Session::ShowComparison(const HttpRequest& request, const VirtualPath& path, AssetId id) {
  const auto compared = pictures_.Compare(path, id);
  if (!compared) return ErrorResponse(compared.GetError());
  const ShownComparison& shown = **compared;
  if (const std::string_view side = request.Parameter("side"); !side.empty()) {
    // The browser keeps a picture under its address.
    if (request.Parameter("version") != shown.version)
      return ErrorResponse(HttpStatus::kNotFound, "the asset has cooked again");
    return PngResponse(side == "source" ? shown.source_png : shown.cooked_png);
  }
  return JsonResponse({{"version", shown.version},
                       {"width", shown.width},
                       {"height", shown.height},
                       {"is_shrunk", shown.is_shrunk},
                       {"channels", shown.channels},
                       {"psnr", shown.psnr ? Json(*shown.psnr) : Json()}});
}

HttpResponse Session::ShowThumbnail(const HttpRequest& request) {
  const std::optional<Hash> output = Hash::Parse(request.Parameter("hash"));
  if (!output) return ErrorResponse(HttpStatus::kNotFound, "a preview is named by a hash");
  const Result<Bytes> png = pictures_.Thumbnail(Kind(request.Parameter("kind")), *output);
  return png ? PngResponse(*png) : ErrorResponse(png.GetError());
}

}  // namespace galley::dashboard
