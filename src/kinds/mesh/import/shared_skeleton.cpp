#include "kinds/mesh/import/shared_skeleton.h"

#include <fmt/core.h>

#include <set>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/import/rebind.h"
#include "steps/forwarding_import.h"
#include "steps/packing.h"

namespace galley::mesh {
namespace {

constexpr const char* kSkeletonSetting = "skeleton";

struct ModelImporter {
  std::unique_ptr<Importer> step;
  StepInfo info;
};

using ModelImporters = std::vector<ModelImporter>;

/// The job as an importer sees it, keeping the assets back.
class HeldImport : public ForwardingImport {
 public:
  explicit HeldImport(ImportContext& job) : ForwardingImport(job), job_(job) {}

  ByteSpan Source() const override { return job_.Source(); }
  std::string_view Extension() const override { return job_.Extension(); }
  Result<ByteSpan> Read(std::string_view path, PathSearch search) override { return job_.Read(path, search); }
  void Add(ImportedAsset asset) override { assets_.push_back(std::move(asset)); }
  Status ImportInWorker(std::string_view importer) override {
    return job_.ImportInWorkerFor(importer, *this);
  }

  std::vector<ImportedAsset> TakeAssets() { return std::move(assets_); }

 private:
  ImportContext& job_;
  std::vector<ImportedAsset> assets_;
};

Settings SettingsForOtherFile(const JobContext& job) {
  Settings settings;
  for (const auto& [name, value] : job.GetSettings().values) {
    if (name == "scale" || name == "source_up") settings.Set(name, value);
  }
  return settings;
}

/// What a file of clips needs from its character.
struct CharacterSkeleton {
  Hash file;         ///< The hash of the character's file.
  std::string name;  ///< The skeleton's name within that file.
  Bytes product;
};

void Fields(auto& visit, Is<CharacterSkeleton> auto& skeleton) {
  visit(skeleton.file, skeleton.name, skeleton.product);
}

/// The job as the importer of another file sees it. That file's own import reports its warnings.
class OtherFileImport final : public HeldImport {
 public:
  OtherFileImport(ImportContext& job, const Reference& file, ByteSpan source)
      : HeldImport(job),
        folder_(file.path.substr(0, file.path.find_last_of("/\\") + 1)),
        search_(file.search),
        extension_(AsciiLower(file.path.substr(file.path.rfind('.') + 1))),
        source_(source),
        settings_(SettingsForOtherFile(job)) {}

  const Settings& GetSettings() const override { return settings_; }
  void Warn(std::string /*message*/, std::string /*help*/) override {}
  void Note(std::string /*message*/, std::string /*help*/) override {}
  ByteSpan Source() const override { return source_; }
  std::string_view Extension() const override { return extension_; }
  Result<ByteSpan> Read(std::string_view path, PathSearch /*search*/) override {
    return HeldImport::Read(folder_ + std::string(path), search_);
  }
  void Add(ImportedAsset asset) override {
    if (asset.kind.Name() == kSkeletonKind) HeldImport::Add(std::move(asset));
  }

 private:
  std::string folder_;
  PathSearch search_;
  std::string extension_;
  ByteSpan source_;
  Settings settings_;
};

Result<ImportedAsset> ImportSkeleton(OtherFileImport& context, const ModelImporters& importers,
                                     std::string_view own_extension) {
  const auto importer = std::ranges::find_if(
      importers, [&](const ModelImporter& each) { return each.step->CanImport(context.Extension()); });
  if (importer == importers.end())
    return Invalid("that is not a model", "name the file that has the character");
  // A tool's version is only in the keys of its own importer.
  if (const auto tool = importer->step->GetTool({}); tool && !importer->step->CanImport(own_extension))
    return Unsupported("that file needs " + tool->name + ", and this one does not",
                       "export the character as glTF or FBX, and name that");
  GALLEY_TRY(importer->step->Import(context));
  std::vector<ImportedAsset> skeletons = context.TakeAssets();
  if (skeletons.empty()) return Invalid("that model has no skeleton", "name the file that has the character");
  return std::move(skeletons.front());
}

std::string ListOfNames(const std::set<std::string>& names) {
  constexpr std::size_t kShown = 5;
  std::string text;
  std::size_t count = 0;
  for (auto name = names.begin(); name != names.end() && count < kShown; ++name, ++count)
    text += fmt::format("{}\"{}\"", count == 0 ? "" : ", ", ValidUtf8(*name));
  return names.size() > kShown ? fmt::format("{} and {} more", text, names.size() - kShown) : text;
}

Status BindClips(ImportContext& context, std::vector<ImportedAsset>& assets, const CanonicalSkeleton& own,
                 const CanonicalSkeleton& other, const Reference& reference) {
  const Rebinding rebinding(own, other);
  std::set<std::string> unmatched;
  bool has_match = false;
  for (ImportedAsset& asset : assets) {
    if (asset.kind.Name() != kAnimationKind) continue;
    std::optional<CanonicalClip> clip = Unpack<CanonicalClip>(asset.product);
    if (!clip) return Invalid("an imported clip is damaged");
    for (const Track& track : clip->tracks) {
      has_match = has_match || rebinding.Matches(track);
      if (rebinding.Matches(track)) continue;
      unmatched.insert(track.channel == TrackChannel::kWeight ? own.weights[track.target].name
                                                              : own.joints[track.target].name);
    }
    asset.product = Pack(rebinding.Apply(*std::move(clip)));
    asset.references = {reference};
  }
  constexpr const char* kHelp = "give the joints the same names in both files";
  if (!rebinding.MatchesAnything() || (!has_match && !unmatched.empty()))
    return Invalid("it has none of the joints that this file's clips move", kHelp);
  if (!unmatched.empty()) {
    context.Warn(fmt::format("the tracks of {} are dropped: \"{}\" has nothing so named",
                             ListOfNames(unmatched), reference.path),
                 kHelp);
  }
  if (const std::vector<std::string>& names = rebinding.Misplaced(); !names.empty()) {
    context.Warn(fmt::format("\"{}\" has other parents for {}, which will not move as in this file",
                             reference.path, ListOfNames({names.begin(), names.end()})),
                 "export both files from one rig");
  }
  return {};
}

Status UseSkeletonOf(const std::string& path, ImportContext& context, const ModelImporters& importers,
                     std::vector<ImportedAsset>& assets) {
  const auto is_a = [](std::string_view kind) {
    return [kind](const ImportedAsset& asset) { return asset.kind.Name() == kind; };
  };
  const auto own_asset = std::ranges::find_if(assets, is_a(kSkeletonKind));
  if (own_asset == assets.end() || std::ranges::none_of(assets, is_a(kAnimationKind))) return {};
  GALLEY_ASSIGN(Reference reference, Reference::Parse(Kind(kSkeletonKind), path));
  if (reference.path.empty())
    return Invalid("that is not a path", "give the path of the file that has the character");
  // Hundreds of files of clips may name one large character, which is imported only for the first of them.
  const auto derive = [&](ByteSpan source) -> Result<Bytes> {
    OtherFileImport other_file(context, reference, source);
    GALLEY_ASSIGN(ImportedAsset skeleton, ImportSkeleton(other_file, importers, context.Extension()));
    return Pack(CharacterSkeleton{Hash::Of(source), std::move(skeleton.name), std::move(skeleton.product)});
  };
  GALLEY_ASSIGN(const Bytes derived, context.ReadDerived(reference.path, reference.search,
                                                         Pack(SettingsForOtherFile(context)), derive));
  const CharacterSkeleton character = Unpack<CharacterSkeleton>(derived).value_or(CharacterSkeleton());
  // A glob that covers a character's clips often covers the character too.
  if (character.file == Hash::Of(context.Source())) return {};

  reference.name = character.name;
  const auto own = Unpack<CanonicalSkeleton>(own_asset->product);
  const auto other = Unpack<CanonicalSkeleton>(character.product);
  if (!own || !other) return Invalid("an imported skeleton is damaged");
  GALLEY_TRY(BindClips(context, assets, *own, *other, reference));
  if (std::ranges::none_of(assets, is_a("mesh"))) assets.erase(own_asset);
  return {};
}

class SkeletonSharer final : public Importer {
 public:
  SkeletonSharer(std::shared_ptr<const ModelImporters> all, std::size_t index)
      : all_(std::move(all)), own_((*all_)[index]) {}

  StepInfo Info() const override {
    StepInfo info = own_.info;
    info.settings.push_back({.name = kSkeletonSetting});
    info.owns_folder = true;
    // Any of them may shape this one's clips.
    for (const ModelImporter& other : *all_) {
      if (&other == &own_) continue;
      info.libraries += fmt::format("; {} {} {}", other.info.name, other.info.version, other.info.libraries);
    }
    return info;
  }

  bool CanImport(std::string_view extension) const override { return own_.step->CanImport(extension); }
  std::optional<Tool> GetTool(const Settings& settings) const override {
    return own_.step->GetTool(settings);
  }
  bool IsQuick(std::string_view extension, ByteSize size) const override {
    return own_.step->IsQuick(extension, size);
  }
  std::optional<Exports> GetExports() const override { return own_.step->GetExports(); }

  Status Import(ImportContext& context) const override {
    const std::string path = context.GetSettings().Get<std::string>(kSkeletonSetting).value_or("");
    if (path.empty()) return own_.step->Import(context);
    HeldImport held(context);
    GALLEY_TRY(own_.step->Import(held));
    std::vector<ImportedAsset> assets = held.TakeAssets();
    if (const Status bound = UseSkeletonOf(path, context, *all_, assets); !bound)
      return Within(fmt::format("{} = \"{}\"", kSkeletonSetting, path), bound.GetError());
    for (ImportedAsset& asset : assets) context.Add(std::move(asset));
    return {};
  }

 private:
  std::shared_ptr<const ModelImporters> all_;
  const ModelImporter& own_;
};

}  // namespace

std::vector<std::unique_ptr<Importer>> WithSharedSkeletons(std::vector<std::unique_ptr<Importer>> importers) {
  const auto all = std::make_shared<ModelImporters>();
  for (std::unique_ptr<Importer>& importer : importers) {
    StepInfo info = importer->Info();
    all->push_back({std::move(importer), std::move(info)});
  }
  for (std::size_t i = 0; i < importers.size(); ++i) importers[i] = std::make_unique<SkeletonSharer>(all, i);
  return importers;
}

}  // namespace galley::mesh
