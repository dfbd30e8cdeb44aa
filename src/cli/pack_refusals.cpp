#include "cli/pack_refusals.h"

#include <fmt/core.h>

#include <set>
#include <unordered_set>

#include "pack/group_violations.h"

namespace galley::cli {
namespace {

/// The warnings with which the cook put placeholders into `asset`'s source. They name the missing files.
std::vector<Diagnostic> PlaceholderWarnings(const Catalog& catalog, const ManifestAsset& asset) {
  std::vector<Diagnostic> warnings = catalog.RecordOf(asset).diagnostics;
  std::erase_if(warnings,
                [](const Diagnostic& each) { return each.message.find("placeholder") == std::string::npos; });
  return warnings;
}

/// The files, apart from the source itself, that its import read. For a link, that includes its target.
std::set<VirtualPath> InputsOf(const ProjectView& project, const VirtualPath& source) {
  std::set<VirtualPath> inputs;
  for (const RecordedRead& read : project.RecordOf(source).reads) {
    if (read.is_glob) continue;
    if (const auto resolved = project.Resolve(source, read)) inputs.insert(*resolved);
  }
  std::vector<VirtualPath> read(inputs.begin(), inputs.end());
  read.push_back(source);
  for (const VirtualPath& file : read) {
    if (std::optional<VirtualPath> target = project.TargetOfLink(file)) inputs.insert(*std::move(target));
  }
  return inputs;
}

}  // namespace

std::vector<Diagnostic> FindUnfitSources(const Catalog& catalog) {
  const ProjectView& project = catalog.GetProject();
  std::vector<Diagnostic> refusals;
  for (const SourceStatus& source : project.Sources()) {
    if (source.is_stale) {
      refusals.push_back({Severity::kError, source.path.Text(), 0,
                          "is stale, so it cannot be packed: " + project.WhyStale(source.path),
                          "run `galley cook`"});
    } else if (source.has_failed) {
      refusals.push_back({Severity::kError, source.path.Text(), 0, "failed to cook, so it cannot be packed",
                          "`galley status` says why"});
    }
  }
  for (const VirtualPath& path : catalog.GetProject().Removed())
    refusals.push_back(
        {Severity::kError, path.Text(), 0, "was removed since the last cook", "run `galley cook`"});
  // An editor may have cooked sources that this program has no importer for.
  for (const ManifestAsset& asset : catalog.Assets()) {
    if (asset.standing == Standing::kLastGood && !catalog.SourceOf(asset))
      refusals.push_back(
          {Severity::kError, std::string(asset.name), 0, "failed to cook, so it cannot be packed"});
  }
  return refusals;
}

std::vector<Diagnostic> FindPlaceholders(const Catalog& catalog, std::span<const ShippedAsset> shipped,
                                         Severity severity) {
  // Only a placeholder has no source.
  std::unordered_set<AssetId> placeholders;
  for (const ShippedAsset& each : shipped) {
    if (each.asset.source.empty()) placeholders.insert(each.asset.id);
  }
  const char* help = severity == Severity::kError
                         ? "put the missing file right and cook again, or pack with --allow-placeholders"
                         : "";
  std::vector<Diagnostic> found;
  std::unordered_set<std::string_view> reported;
  for (const ShippedAsset& each : shipped) {
    const ManifestAsset& user = each.asset;
    if (std::ranges::none_of(user.dependencies, [&](AssetId id) { return placeholders.contains(id); }) ||
        !reported.insert(user.source).second)
      continue;
    std::vector<Diagnostic> causes = PlaceholderWarnings(catalog, user);
    if (causes.empty())
      causes.push_back({.message = "a placeholder stands in for something that it refers to"});
    for (const Diagnostic& cause : causes)
      found.push_back({severity, std::string(user.source), cause.line, cause.message, help});
  }
  return found;
}

std::vector<Diagnostic> FindInputsFromOtherGroups(const Catalog& catalog,
                                                  std::span<const ShippedAsset> shipped,
                                                  const PackOptions& options) {
  std::vector<Diagnostic> found;
  if (options.groups.size() == 1) return found;
  std::set<std::pair<VirtualPath, std::size_t>> checked;
  for (const ShippedAsset& each : shipped) {
    const std::optional<SourceStatus> source = catalog.SourceOf(each.asset);
    if (!source || !checked.emplace(source->path, each.group).second) continue;
    for (const VirtualPath& input : InputsOf(catalog.GetProject(), source->path)) {
      const std::size_t group = options.GroupOf(input.Text());
      if (group == kMainGroupIndex || group == each.group || options.MayMoveToMain(input.Text())) continue;
      found.push_back(
          {Severity::kError, source->path.Text(), 0,
           fmt::format(
               "ships in the group {}, but is cooked from {} of the group {}, which a player may lack",
               options.groups[each.group].name, input.Text(), options.groups[group].name),
           "put both in one group; " + HowToAllowMove(input.Text())});
    }
  }
  return found;
}

std::vector<Diagnostic> FindEmptyGroups(const Catalog& catalog, const PackOptions& options) {
  std::vector<Diagnostic> found;
  if (options.groups.size() == 1) return found;
  const std::vector<SourceStatus> sources = catalog.GetProject().Sources();
  for (std::size_t index = kMainGroupIndex + 1; index < options.groups.size(); ++index) {
    const PakGroup& group = options.groups[index];
    if (std::ranges::any_of(sources,
                            [&](const SourceStatus& each) { return group.matches(each.path.Text()); }))
      continue;
    found.push_back(
        {Severity::kWarning, std::string(kConfigFile), 0,
         "the group " + group.name + " matches no source, so whatever was meant for it ships to every player",
         "correct its match, or remove the group"});
  }
  return found;
}

}  // namespace galley::cli
