#include "kinds/mesh/import/shared_skeleton.h"

#include <fmt/core.h>

#include <set>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/import/rebind.h"
#include "kinds/mesh/import/rig_assets.h"
#include "kinds/mesh/import/settings.h"
#include "steps/forwarding_import.h"
#include "steps/packing.h"

namespace galley::mesh {
namespace {

/// Returns those of the job's settings that also apply to the character's file.
Settings SettingsForCharacter(const JobContext& job) {
  Settings settings;
  for (const SettingSpec& spec : SpecsOf<SourceSpaceSettings>()) {
    const auto chosen = job.GetSettings().values.find(spec.name);
    if (chosen != job.GetSettings().values.end()) settings.values.insert(*chosen);
  }
  return settings;
}

/// What the store keeps of a character's file for all the files of clips that name it.
struct CharacterFile {
  Hash content;
  std::string skeleton_name;
  CanonicalSkeleton skeleton;
};

void Fields(auto& visit, Is<CharacterFile> auto& file) {
  visit(file.content, file.skeleton_name, file.skeleton);
}

/// Lets a reader read the character's file within the import of the clips. The assets and warnings are
/// dropped, because the character's own import gives them.
class CharacterImport final : public ForwardingImport {
 public:
  CharacterImport(ImportContext& job, const Reference& file, ByteSpan source)
      : ForwardingImport(job),
        job_(job),
        folder_(file.path.substr(0, file.path.find_last_of("/\\") + 1)),
        search_(file.search),
        extension_(AsciiLower(file.path.substr(file.path.rfind('.') + 1))),
        source_(source),
        settings_(SettingsForCharacter(job)) {}

  const Settings& GetSettings() const override { return settings_; }
  void Warn(std::string /*message*/, std::string /*help*/) override {}
  void Note(std::string /*message*/, std::string /*help*/) override {}
  void Add(ImportedAsset /*asset*/) override {}
  ByteSpan Source() const override { return source_; }
  std::string_view Extension() const override { return extension_; }
  Result<ByteSpan> Read(std::string_view path, PathSearch /*search*/) override {
    return job_.Read(folder_ + std::string(path), search_);
  }

  /// Readers derive only what pictures hold. That shapes no skeleton, so it must not become an input of the
  /// clips.
  Result<Bytes> ReadDerived(std::string_view /*path*/, PathSearch /*search*/, ByteSpan /*key*/,
                            const std::function<Result<Bytes>(ByteSpan)>& /*derive*/) override {
    return Unsupported("a character's pictures are not read for its clips");
  }

 private:
  ImportContext& job_;
  std::string folder_;
  PathSearch search_;
  std::string extension_;
  ByteSpan source_;
  Settings settings_;
};

std::string ListOfNames(const std::set<std::string>& names) {
  constexpr std::size_t kShown = 5;
  std::string text;
  std::size_t count = 0;
  for (auto name = names.begin(); name != names.end() && count < kShown; ++name, ++count)
    text += fmt::format("{}\"{}\"", count == 0 ? "" : ", ", ValidUtf8(*name));
  return names.size() > kShown ? fmt::format("{} and {} more", text, names.size() - kShown) : text;
}

std::string ListOfJoints(const CanonicalSkeleton& skeleton) {
  std::set<std::string> names;
  for (const CanonicalJoint& joint : skeleton.joints) names.insert(joint.name);
  for (const CanonicalWeight& weight : skeleton.weights) names.insert(weight.name);
  return ListOfNames(names);
}

/// Fails if the clips can move nothing in the character, and warns of the tracks that will not play as made.
Status CheckClipsFit(const ModelRig& rig, const Character& character, JobContext& context) {
  const Reference& reference = character.reference;
  const Rebinding rebinding(rig.skeleton, character.skeleton);
  std::set<std::string> unmatched;
  bool has_match = false;
  for (const Rig::Clip& clip : rig.clips) {
    for (const Track& track : clip.tracks) {
      has_match = has_match || rebinding.Matches(track);
      if (rebinding.Matches(track)) continue;
      unmatched.insert(track.channel == TrackChannel::kWeight ? rig.skeleton.weights[track.target].name
                                                              : rig.skeleton.joints[track.target].name);
    }
  }
  constexpr const char* kHelp = "give the joints the same names in both files";
  if (!rebinding.MatchesAnything() || (!has_match && !unmatched.empty())) {
    return Invalid(
        fmt::format("it has none of the joints that this file's clips move: it has {}, and this file has {}",
                    ListOfJoints(character.skeleton),
                    unmatched.empty() ? ListOfJoints(rig.skeleton) : ListOfNames(unmatched)),
        kHelp);
  }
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

}  // namespace

Result<std::optional<Character>> FindCharacter(const std::string& path, const ModelRig& rig,
                                               CharacterReaders readers, ImportContext& context) {
  GALLEY_ASSIGN(Reference reference, Reference::Parse(Kind(kSkeletonKind), path));
  if (reference.path.empty())
    return Invalid("that is not a path", "give the path of the file that has the character");
  // Hundreds of files of clips may name one large character, which is read only for the first of them.
  const auto derive = [&](ByteSpan source) -> Result<Bytes> {
    CharacterImport import(context, reference, source);
    GALLEY_ASSIGN(const ModelReader read, readers(import.Extension(), context.Extension()));
    GALLEY_ASSIGN(const ModelRig other, read(import));
    if (other.IsEmpty()) return Invalid("that model has no skeleton", "name the file that has the character");
    return Pack(CharacterFile{Hash::Of(source), OwnSkeletonOf(other).name, other.skeleton});
  };
  GALLEY_ASSIGN(const Bytes derived, context.ReadDerived(reference.path, reference.search,
                                                         Pack(SettingsForCharacter(context)), derive));
  std::optional<CharacterFile> file = Unpack<CharacterFile>(derived);
  if (!file) return Invalid("an imported skeleton is damaged");
  // A glob that covers a character's clips often covers the character too.
  if (file->content == Hash::Of(context.Source())) return std::nullopt;

  reference.name = std::move(file->skeleton_name);
  Character character{std::move(reference), std::move(file->skeleton)};
  GALLEY_TRY(CheckClipsFit(rig, character, context));
  return std::optional(std::move(character));
}

}  // namespace galley::mesh
