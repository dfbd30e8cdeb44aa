#include "kinds/mesh/worker/blender/stage.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/worker/blender/blend_file.h"
#include "platform/files.h"

namespace galley::blender {
namespace {

using namespace std::string_view_literals;

// A PNG of one pixel. A path after its end makes each stand-in a file of its own.
constexpr std::string_view kStandIn =
    "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x01\x00\x00\x00"
    "\x01\x08\x02\x00\x00\x00\x90\x77\x53\xde\x00\x00\x00\x0c\x49\x44\x41\x54\x78\x9c\x63\xf8\xff"
    "\xff\x3f\x00\x05\xfe\x02\xfe\x0d\xef\x46\xb8\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82"sv;

std::string_view FolderOf(std::string_view path) {
  return path.substr(0, path.find_last_of("/\\") + 1);
}

/// Returns the path within Blender's own assets, if `path` leads there on the machine that saved the file.
std::optional<std::string> AmongBundledAssets(std::string path) {
  constexpr std::string_view kFolder = "/datafiles/assets/";
  constexpr std::size_t kLongestName = 120;
  std::ranges::replace(path, '\\', '/');
  const std::size_t at = path.rfind(kFolder);
  if (at == std::string::npos) return std::nullopt;
  path.erase(0, at + kFolder.size());
  const bool stays_within =
      !path.starts_with('/') && path.find("..") == std::string::npos && path.find(':') == std::string::npos;
  return stays_within && path.size() <= kLongestName ? std::optional(path) : std::nullopt;
}

class Stager {
 public:
  Stager(ImportContext& context, const DiskPath& folder) : context_(context), folder_(folder) {}

  Result<Stage> Run() {
    stage_.source = folder_ / Enqueue("", context_.Source());
    for (; !waiting_.empty(); waiting_.pop_front()) {
      const Waiting& next = waiting_.front();
      if (const Status staged = AddBlend(next); !staged)
        return next.path.empty() ? staged.GetError()
                                 : Within("the linked library \"" + next.path + '"', staged.GetError());
    }
    return std::move(stage_);
  }

 private:
  struct Waiting {
    std::string path;
    std::string staged;
    ByteSpan bytes;
  };

  /// Libraries may link each other, or be reached by two paths, and their content tells.
  std::string Enqueue(const std::string& path, ByteSpan bytes) {
    const auto [known, is_new] = blends_.emplace(Hash::Of(bytes), fmt::format("{}.blend", blends_.size()));
    if (is_new) waiting_.push_back({path, known->second, bytes});
    return known->second;
  }

  Status AddBlend(const Waiting& file) {
    GALLEY_ASSIGN(BlendFile blend, ReadBlendFile(file.bytes, context_));
    if (blend.version > stage_.newest_version) {
      stage_.newest_version = blend.version;
      stage_.newest_library = file.path;
    }
    for (const BlendPath& path : blend.paths) {
      const std::string written = ValidUtf8(path.written);
      GALLEY_ASSIGN(
          const std::string staged,
          Add(path.use,
              written.starts_with("//") ? std::string(FolderOf(file.path)) + written.substr(2) : written));
      blend.Redirect(path, "//" + staged);
    }
    GALLEY_TRY(WriteFile(folder_ / file.staged, blend.bytes, WriteMode::kDirect));
    return {};
  }

  /// Returns the copy's name.
  Result<std::string> Add(BlendPath::Use use, const std::string& path) {
    if (use == BlendPath::Use::kUnneededLibrary) return fmt::format("unneeded/{}.blend", ++files_);
    const Result<ByteSpan> read = context_.Read(path, PathSearch::kNearby);
    const std::optional<Error> error = read ? std::nullopt : std::optional(read.GetError());
    if (error && (error->code == ErrorCode::kSystem || error->code == ErrorCode::kCancelled)) return *error;
    if (use == BlendPath::Use::kLibrary) {
      // export.py takes it from the installed Blender, whose version is in the import's key.
      if (const auto bundled = error ? AmongBundledAssets(path) : std::nullopt) return "bundled/" + *bundled;
      if (error)
        return Invalid("a linked library cannot be read: " + error->message,
                       "copy it into the project, or make the linked data local");
      return Enqueue(path, *read);
    }
    if (error && use == BlendPath::Use::kOther) {
      context_.Warn("a font or cache cannot be read: " + error->message,
                    "copy it into the project, or pack it into the .blend");
      return std::string("missing");
    }

    const std::string stand_in = std::string(kStandIn) + path;
    const ByteSpan bytes = read ? *read : AsBytes(stand_in);
    // The exporter names an image for its file, and chooses its format by the extension.
    const std::string_view name = std::string_view(path).substr(FolderOf(path).size());
    const std::string staged = fmt::format(
        "{}/{}{}", ++files_, ValidUtf8(name.substr(name.size() - std::min<std::size_t>(name.size(), 100))),
        read ? "" : ".png");
    GALLEY_TRY(CreateFolders((folder_ / staged).Parent()));
    GALLEY_TRY(WriteFile(folder_ / staged, bytes, WriteMode::kDirect));
    if (use == BlendPath::Use::kImage)
      stage_.images.emplace(Hash::Of(bytes), StagedImage{path, "//" + staged, error});
    return staged;
  }

  ImportContext& context_;
  const DiskPath& folder_;
  Stage stage_;
  std::map<Hash, std::string> blends_;
  std::deque<Waiting> waiting_;
  std::size_t files_ = 0;
};

}  // namespace

Result<Stage> StageBlend(ImportContext& context, const DiskPath& folder) {
  return Stager(context, folder).Run();
}

}  // namespace galley::blender
