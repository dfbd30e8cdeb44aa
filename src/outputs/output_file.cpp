#include "outputs/output_file.h"

#include <optional>

#include "base/hash.h"
#include "base/project_names.h"
#include "base/text.h"
#include "base/try.h"
#include "platform/files.h"

namespace galley {
namespace {

constexpr const char* kOtherNameHelp = "give another name, or delete that file first if it is not needed";

bool Exists(const DiskPath& path) {
  return static_cast<bool>(StatFile(path, Links::kDoNotFollow));
}

/// Where an output really goes.
struct Place {
  DiskPath file;  ///< With every link above it resolved. A write replaces a link, and not its target.
  std::optional<DiskPath> project;

  DiskPath Receipt() const {
    const DiskPath& root = project.value();
    return root / kStateFolder / "outputs" / Hash::Of(file.Text().substr(root.Text().size())).ToString();
  }
};

Result<Place> FindPlace(const OutputFile& output) {
  GALLEY_TRY(CreateFolders(output.path.Parent(), Durability::kOnDisk));
  GALLEY_ASSIGN(const DiskPath folder, RealPath(output.path.Parent()));
  const DiskPath file = folder / output.path.Name();
  for (DiskPath above = folder;; above = above.Parent()) {
    if (above == output.project || Exists(above / kConfigFile) || Exists(above / kStateFolder))
      return Place{file, above};
    if (above.Parent() == above) return Place{file, HasSidecar(file) ? std::optional(folder) : std::nullopt};
  }
}

/// A receipt is this line, and then the subject.
std::string FirstLineOfReceipt(const OutputFile& output, ByteSpan bytes) {
  return Hash::Of(bytes).ToString() + ' ' + output.command + '\n';
}

bool IsOwnEarlierOutput(const OutputFile& output, const Place& place) {
  const Result<FileContent> old = ReadFile(place.file);
  if (!old) return false;
  if (!output.signature.empty()) return WithoutBom(AsText(old->bytes)).starts_with(output.signature);
  const Result<FileContent> receipt = ReadFile(place.Receipt());
  const std::string first_line = FirstLineOfReceipt(output, old->bytes);
  return receipt && (HasSidecar(place.file) ? AsText(receipt->bytes) == first_line + output.subject
                                            : AsText(receipt->bytes).starts_with(first_line));
}

Result<Place> CheckedPlace(const OutputFile& output) {
  const std::string& given = output.path.Text();
  if (AsciiLower(output.path.Name()) == kConfigFile || !SidecarSuffixOf(given).empty())
    return Invalid(given + " is a name that galley keeps for settings and sidecars", "give another name");
  GALLEY_ASSIGN(Place place, FindPlace(output));
  if (const Result<FileInfo> info = StatFile(place.file); info && info->type != FileType::kFile)
    return Invalid(given + " is a folder or a device, and not a file", "give the name of a file");
  if (place.project && Exists(place.file) && !IsOwnEarlierOutput(output, place)) {
    return Error{ErrorCode::kExists,
                 given + " is a file of the project, and `" + output.command +
                     "` replaces only what it wrote there itself",
                 kOtherNameHelp};
  }
  return place;
}

}  // namespace

bool HasSidecar(const DiskPath& file) {
  return Exists(DiskPath(file.Text() + std::string(kSidecarSuffix))) ||
         Exists(DiskPath(file.Text() + std::string(kSpareSidecarSuffix)));
}

Status CheckOutput(const OutputFile& output) {
  GALLEY_TRY(CheckedPlace(output));
  return {};
}

Status WriteOutput(const OutputFile& output, ByteSpan bytes) {
  GALLEY_ASSIGN(const Place place, CheckedPlace(output));
  // WriteFile would set a time in the past, and a build must see that this is newer than what it made before.
  GALLEY_ASSIGN(const auto writer, BeginWrite(place.file));
  GALLEY_TRY(writer->Append(bytes));
  GALLEY_TRY(writer->Commit());
  if (!place.project || !output.signature.empty()) return {};
  GALLEY_TRY(CreateFolders(place.Receipt().Parent()));
  GALLEY_TRY(WriteFile(place.Receipt(), AsBytes(FirstLineOfReceipt(output, bytes) + output.subject),
                       WriteMode::kReplace));
  return {};
}

}  // namespace galley
