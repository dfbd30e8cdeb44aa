#include "pipeline/graph/linker.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "pipeline/files/path_resolver.h"
#include "pipeline/graph/cycles.h"
#include "pipeline/graph/id_clashes.h"
#include "pipeline/registry/naming.h"
#include "steps/guarded.h"

namespace galley {
namespace {

constexpr const char* kNeverCooked = " has never cooked";

class Linker {
 public:
  Linker(Project& project, SourceEntry& entry, const SourceRecord& record, const RecordLookup& lookup)
      : project_(project), entry_(entry), record_(record), drafts_(record.import), lookup_(lookup) {}

  SourceLinks Run() {
    CheckNames();
    if (std::optional<Diagnostic> clash = CheckClaim(project_, entry_, record_))
      links_.diagnostics.push_back(*std::move(clash));
    const auto import_of = [&](SourceEntry& other) -> IndexedImport {
      if (&other == &entry_) return {record_.import, drafts_};
      const IndexedRecord& record = RecordOf(other);
      return {record.import, record.drafts};
    };
    if (const std::optional<Cycle> cycle = FindCycle(project_, entry_, import_of)) {
      line_ = cycle->line;
      Report(Severity::kError, "is part of a cycle of references: " + cycle->chain,
             "remove one of these references");
      return std::move(links_);
    }
    for (const AssetDraft& draft : record_.import.assets) {
      std::vector<AssetId> slots;
      for (const Reference& reference : draft.references)
        slots.push_back(drafts_.FindWithinSource(reference) ? AssetId{} : Resolve(reference));
      links_.slots.push_back(std::move(slots));
    }
    return std::move(links_);
  }

 private:
  const IndexedRecord& RecordOf(SourceEntry& other) {
    const auto [found, is_new] = records_.try_emplace(&other);
    if (is_new) found->second = lookup_(other);
    return *found->second;
  }

  AssetId Resolve(const Reference& reference) {
    line_ = reference.line;
    // No placeholder stands in here, so that a referrer which was right keeps its last good version.
    if (const Status clear = CheckIsUnambiguous(project_, reference.id); !clear) {
      Report(Severity::kError, clear.GetError().message, clear.GetError().help);
      return {};
    }
    const Result<AssetId> id = FindTarget(reference);
    if (id) return *id;
    const std::string problem = reference.kind == Kind()
                                    ? id.GetError().message
                                    : fmt::format("the {} {}", reference.kind.Name(), id.GetError().message);
    const std::string& help = reference.help.empty() ? id.GetError().help : reference.help;
    const Registered<Cooker>* cooker = project_.steps.CookerFor(reference.kind);
    auto made = Guarded([&]() -> Result<std::optional<Placeholder>> {
      return cooker != nullptr ? cooker->step->MakePlaceholder(reference.request) : std::nullopt;
    });
    if (!made || !*made) {
      Report(Severity::kError, problem, help);
      return {};
    }
    Report(Severity::kWarning, problem + "; a placeholder stands in", help);
    const AssetId builtin = DeriveSubAssetId({}, reference.kind, (*made)->name);
    if (std::ranges::count(links_.builtins, builtin, &BuiltinAsset::id) == 0)
      links_.builtins.push_back({builtin, reference.kind, **std::move(made)});
    return builtin;
  }

  /// Where that is for a broken reference of its own, the message follows the chain to its end.
  Error NeverCooked(const std::string& subject, SourceEntry& other) {
    Error error = NotFound(subject + kNeverCooked, "mend that file; its own error says how");
    const SourceRecord& record = RecordOf(other);
    const auto cause = std::ranges::find(record.diagnostics, Severity::kError, &Diagnostic::severity);
    if (!record.links || cause == record.diagnostics.end() || cause->line == 0 ||
        cause->message.find('"' + entry_.path->Text() + '"') != std::string::npos)
      return error;
    // Each source of a long chain would repeat all that comes after it, so the middle is left out.
    constexpr std::size_t kLongestCause = 1000;
    if (const std::size_t last = cause->message.rfind(kNeverCooked);
        cause->message.size() > kLongestCause && last != std::string::npos)
      return NotFound(error.message + ", because a file further on" + cause->message.substr(last),
                      cause->help);
    return NotFound(fmt::format("{}: {}:{}: {}", error.message, cause->path, cause->line, cause->message),
                    cause->help);
  }

  Result<AssetId> FindTargetById(const Reference& reference) {
    const std::string written = "asset:" + reference.id.ToString();
    const Error unknown = NotFound(written + " is not in the project",
                                   "restore its file and sidecar, or take another id from `galley list`");
    SourceEntry* owner = project_.sub_assets.FindOwner(project_.registry, reference.id);
    if (owner == nullptr) return unknown;
    const std::string quoted = '"' + owner->path->Text() + '"';
    const IndexedRecord& record = RecordOf(*owner);
    if (record.live.assets.empty())
      return NeverCooked(fmt::format("{} is in {}, which", written, quoted), *owner);
    const AssetRecord* asset = record.live_assets.Find(reference.id);
    if (asset == nullptr) return unknown;
    if (asset->kind != reference.kind && reference.kind != Kind())
      return NotFound(fmt::format("{}, in {}, is a {} instead", written, quoted, asset->kind.Name()),
                      "refer to a " + reference.kind.Name());
    if (!asset->variant.empty()) return asset->id;
    return record.live_assets
        .FindReferenced({.kind = asset->kind, .name = asset->origin, .request = reference.request})
        ->id;
  }

  Result<AssetId> FindTarget(const Reference& reference) {
    if (!reference.id.IsNil()) return FindTargetById(reference);
    if (reference.path.empty()) return NotFound('"' + reference.name + "\" is missing from this file");
    GALLEY_ASSIGN(const ResolvedPath resolved,
                  ResolvePath(project_.files, *entry_.path, reference.path, reference.search));
    // An import that has read the file has said the same already.
    if (const std::optional<Diagnostic>& said = resolved.warning;
        said && std::ranges::count(record_.import.diagnostics, said->message, &Diagnostic::message) == 0)
      Report(said->severity, said->message, said->help);
    const std::string quoted = '"' + resolved.path.Text() + '"';
    SourceEntry* target = project_.registry.FindSource(resolved.path);
    if (target == nullptr && project_.config->Ignores(resolved.path)) {
      return NotFound(quoted + " is ignored by galley.toml",
                      "change the ignore list, or refer to another file");
    }
    if (target == nullptr)
      return NotFound(quoted + " is in a format that no importer takes", "save it in another format");
    const std::vector<AssetRecord>& assets = RecordOf(*target).live.assets;
    if (assets.empty()) return NeverCooked(quoted, *target);
    if (const AssetRecord* asset = RecordOf(*target).live_assets.FindReferenced(reference)) return asset->id;
    if (reference.name.empty())
      return NotFound(fmt::format("{} is a {} instead", quoted, assets.front().kind.Name()),
                      "refer to a " + reference.kind.Name());
    return NotFound(fmt::format("\"{}\" is not in {}", reference.name, quoted),
                    "`galley list` shows what that file holds");
  }

  void CheckNames() {
    const SidecarChoices choices = entry_.Choices();
    std::vector<std::string> names = choices.aliases;
    if (!choices.name.empty()) names.push_back(choices.name);
    for (const std::string& name : names) {
      if (const SourceEntry* rival = FindRival(name)) {
        links_.diagnostics.push_back(
            {Severity::kError, project_.files.SidecarOnDisk(*entry_.path).Text(), 0,
             fmt::format(R"(the {} "{}" is also a name of the source {})",
                         name == choices.name ? "name" : "alias", name, rival->path->Text()),
             rival->path->Text() == name ? "change or remove it in this sidecar"
                                         : "change or remove it in one of the two sidecars"});
      }
    }
  }

  /// A path always keeps its name. Between two chosen names, one that is already live stays.
  const SourceEntry* FindRival(const std::string& name) {
    const SourceEntry* by_path = project_.registry.FindSource(VirtualPath::Trusted(name));
    if (by_path != nullptr && by_path != &entry_ && by_path->Choices().name.empty()) return by_path;
    const auto is_live = [&](const LiveVersion& live) {
      return live.name == name ||
             std::count(live.aliases.begin(), live.aliases.end(), AssetName::Of(name)) > 0;
    };
    for (const VirtualPath& path : project_.graph.Followers(NameTopic(name))) {
      SourceEntry* other = project_.registry.FindSource(path);
      if (other == nullptr || other == &entry_) continue;
      if (!is_live(record_.live) || (!other->failed && is_live(project_.registry.ShareRecord(*other)->live)))
        return other;
    }
    return nullptr;
  }

  void Report(Severity severity, std::string message, std::string help) {
    Diagnostic diagnostic{severity, "", line_, std::move(message), std::move(help)};
    if (reported_.insert(HashOfPacked(diagnostic)).second)
      links_.diagnostics.push_back(std::move(diagnostic));
  }

  Project& project_;
  SourceEntry& entry_;
  const SourceRecord& record_;
  DraftIndex drafts_;
  const RecordLookup& lookup_;
  std::unordered_map<const SourceEntry*, SharedRecord> records_;
  std::unordered_set<Hash> reported_;
  SourceLinks links_;
  std::uint32_t line_ = 0;  ///< Of the reference at hand.
};

}  // namespace

bool SourceLinks::HasError() const {
  return std::any_of(diagnostics.begin(), diagnostics.end(),
                     [](const Diagnostic& each) { return each.severity == Severity::kError; });
}

SourceLinks LinkSource(Project& project, SourceEntry& entry, const SourceRecord& record,
                       const RecordLookup& lookup) {
  project.AssertLocked();
  return Linker(project, entry, record, lookup).Run();
}

void ApplyLinks(const SourceLinks& links, const ImportResult& import, std::vector<AssetRecord>& assets) {
  // Assets are in the order of their drafts, each draft's own one before its variants.
  std::size_t draft = 0;
  std::optional<AssetIndex> index;
  for (AssetRecord& asset : assets) {
    if (asset.variant.empty() && &asset != &assets.front()) ++draft;
    const std::vector<Reference>& references = import.assets[draft].references;
    asset.dependencies = links.slots[draft];
    asset.dependencies.resize(references.size() - static_cast<std::size_t>(std::ranges::count(
                                                      references, ReferenceUse::kCookOnly, &Reference::use)));
    asset.on_demand_count =
        static_cast<std::uint32_t>(std::ranges::count(references, ReferenceUse::kOnDemand, &Reference::use));
    for (std::size_t slot = 0; slot < asset.dependencies.size(); ++slot) {
      if (!asset.dependencies[slot].IsNil()) continue;
      if (!index) index.emplace(assets);
      asset.dependencies[slot] = index->FindReferenced(references[slot])->id;
    }
  }
}

}  // namespace galley
