#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/try.h"
#include "cli/catalog.h"
#include "pipeline/files/spelling.h"

namespace galley::cli {
namespace {

using reports::Names;

/// The assets that refer to any of `ids`, other than those themselves.
Names UsersOf(const Inspection& project, const std::set<AssetId>& ids) {
  Names users;
  project.ForEachAsset([&](const ManifestAsset& asset) {
    const bool uses = std::ranges::any_of(asset.dependencies, [&](AssetId id) { return ids.contains(id); });
    if (uses && !ids.contains(asset.id)) users.emplace(asset.name);
  });
  return users;
}

Json Explain(const Inspection& project, const SourceStatus& source, const Result<ManifestAsset>& asset) {
  const SourceRecord record = project.RecordOf(source.path);
  Json why = {{"source", source.path.Text()}, {"state", ToString(source.state)}};
  if (source.is_stale) why["stale_because"] = project.WhyStale(source.path);
  why.update(reports::DescribeHistory(project, source.path, record));

  std::set<AssetId> ids;
  for (const AssetRecord& each : record.live.assets) ids.insert(each.id);
  if (asset && asset->id != source.id) ids = {asset->id};
  Names users = UsersOf(project, ids);
  users.merge(project.ReadersOf(source.path));
  why["used_by"] = users;
  why["diagnostics"] = ToJson(WithoutNotes(record.diagnostics));
  return why;
}

void PrintList(std::string_view heading, const Json& items) {
  if (!items.empty()) PrintLine(heading);
  for (const Json& item : items) PrintLine("  " + item.get<std::string>());
}

void PrintExplanation(const Json& why) {
  const std::string state = why.value("state", "not a source");
  PrintLine(fmt::format(
      "{}: {}{}", why["source"].get<std::string>(), state,
      why.contains("stale_because") ? ", because " + why["stale_because"].get<std::string>() : ""));
  if (why.contains("cooked_at")) {
    const std::string effort = why["from_cache"]
                                   ? "from the store"
                                   : "in " + TimeText(std::chrono::duration<double>(why["seconds"]));
    PrintList(fmt::format("last {} at {}, {}, because:", state == "failed" ? "tried" : "cooked",
                          why["cooked_at"].get<std::string>(), effort),
              why["reasons"]);
  }
  PrintList("reads:", why.value("inputs", Json::array()));
  PrintList("used by:", why["used_by"]);
  if (why["used_by"].empty()) PrintLine("no other asset uses it");
}

class Why final : public Command {
 public:
  CommandSpec Spec() override {
    return {
        "why",
        "Say why an asset last cooked, how long that took, and who uses it",
        {{"ASSET", "An id, a name, or a file's path", &asset_, Argument::Need::kRequired}, platform_.Spec()}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    const Inspection& project = catalog.GetProject();
    const Result<SourceStatus> source = catalog.FindSource(asset_);
    const Result<ManifestAsset> asset = catalog.FindAsset(asset_);
    const VirtualPath path = VirtualPath::Parse(Composed(asset_)).value_or(VirtualPath());
    if (!source && !asset && !project.SizeOfFile(path)) return Fail(common, "", source.GetError());

    const Json why = source  ? Explain(project, *source, asset)
                     : asset ? Json{{"source", asset->name}, {"used_by", UsersOf(project, {asset->id})}}
                             : Json{{"source", path.Text()}, {"used_by", project.ReadersOf(path)}};
    common.json ? PrintJson(why) : PrintExplanation(why);
    if (common.json || !source) return ExitCode::kDone;
    for (const Diagnostic& diagnostic : WithoutNotes(project.RecordOf(source->path).diagnostics))
      PrintDiagnostic(diagnostic);
    return ExitCode::kDone;
  }

 private:
  std::string asset_;
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakeWhy() {
  return std::make_unique<Why>();
}

}  // namespace galley::cli
