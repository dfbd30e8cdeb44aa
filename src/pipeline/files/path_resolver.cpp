#include "pipeline/files/path_resolver.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/try.h"
#include "pipeline/files/spelling.h"
#include "steps/ignored_file.h"

namespace galley {
namespace {

constexpr std::string_view kHelpForTie = "write the exact path, or rename one of the two";

/// Lossless formats come first. A picture that no importer takes may be replaced, but replaces none.
constexpr auto kPictureExtensions =
    std::to_array<std::string_view>({"png", "tga", "tif", "tiff", "psd", "bmp", "webp", "jpg", "jpeg", "exr",
                                     "hdr", "dds", "gif", "psb", "tx", "ktx2"});

bool IsIgnoredFolder(const FileTable& files, const VirtualPath& folder) {
  return !folder.IsRoot() && files.RoleOf(folder) == FileRole::kIgnored;
}

/// The result may be a former path, at which there is no file now.
Result<ResolvedPath> ResolveFrom(const FileTable& files, const VirtualPath& folder, std::string_view written,
                                 PathSearch search, PathsSearched searched) {
  const std::string composed = Composed(written);
  std::optional<VirtualPath> exact = folder.Resolve(composed);
  if (exact) exact = files.ThroughLinks(*std::move(exact));
  if (exact && files.Facts(*exact).exists) return ResolvedPath{.path = *exact, .is_exact = true};

  std::vector<VirtualPath> fits = exact ? files.SpelledLike(*exact) : std::vector<VirtualPath>();
  if (exact && searched == PathsSearched::kPresentAndFormer) {
    for (const auto& [path, source] : files.former_paths.SpelledLike(*exact)) {
      if (path == *exact) return ResolvedPath{path};
      fits.push_back(path);
    }
  }
  const bool by_name = fits.empty() && search == PathSearch::kNearby;
  if (by_name) fits = files.Nearest(folder, composed, searched);

  if (fits.size() > 1) {
    return NotFound(fmt::format(R"("{}" could be "{}" or "{}")", written, fits[0].RelativeTo(folder),
                                fits[1].RelativeTo(folder)),
                    std::string(kHelpForTie));
  }
  if (fits.empty() && !exact && !by_name) {
    return NotFound(fmt::format("\"{}\" is outside the project, so it is not read", written),
                    "copy it into the project, and export again with a relative path");
  }
  if (fits.empty() && exact && IsIgnoredFolder(files, exact->Parent())) return InIgnoredFolder(written);
  if (fits.empty() && by_name) {
    return NotFound(fmt::format("\"{}\" is not in the project", written),
                    "put the file beside the model or below it, or export again with a relative path; other "
                    "models' folders, and those in galley.toml's `ignore`, are not searched");
  }
  if (fits.empty()) {
    return NotFound(fmt::format("\"{}\" is not in the project", written),
                    "put the file there, or correct the path; for a model, export it again");
  }
  if (by_name && composed.ends_with(fits[0].Name())) return ResolvedPath{fits[0]};
  return ResolvedPath{fits[0],
                      Diagnostic{.severity = Severity::kWarning,
                                 .message = fmt::format(R"("{}" is spelled "{}" on disk)", written,
                                                        fits[0].RelativeTo(folder)),
                                 .help = "make the letter case agree, since other tools will not find it"}};
}

Result<ResolvedPath> ResolveAsWritten(const FileTable& files, const VirtualPath& source,
                                      std::string_view written, PathSearch search) {
  Result<ResolvedPath> as_it_is =
      ResolveFrom(files, StartOfSearch(source, search), written, search, PathsSearched::kPresent);
  if (as_it_is || search == PathSearch::kOnDisk || files.former_paths.IsEmpty()) return as_it_is;

  std::vector<VirtualPath> places = files.former_paths.Of(source);
  places.insert(places.begin(), source);
  for (const VirtualPath& place : places) {
    Result<ResolvedPath> found =
        ResolveFrom(files, StartOfSearch(place, search), written, search, PathsSearched::kPresentAndFormer);
    if (!found) continue;
    found->is_exact = false;
    if (files.Facts(found->path).exists) return found;
    const auto former = files.former_paths.SpelledLike(found->path);
    if (const auto moved = former.find(found->path); moved != former.end()) found->path = moved->second;
    return found;
  }
  return as_it_is;
}

std::optional<ResolvedPath> FindOtherPicture(const FileTable& files, const VirtualPath& source,
                                             std::string_view written, PathSearch search) {
  const std::vector<std::string> others = OtherPicturePaths(files, source, written, search);
  // A picture in the folder that the model names wins over any that a search by name finds.
  for (const PathSearch each : {PathSearch::kRelative, PathSearch::kNearby}) {
    for (const std::string& other : others) {
      const Result<ResolvedPath> found = ResolveAsWritten(files, source, other, each);
      if (!found || files.RoleOf(found->path) != FileRole::kSource) continue;
      return ResolvedPath{
          found->path,
          Diagnostic{.severity = Severity::kNote,
                     .message = fmt::format(R"("{}" is not in the project, so "{}" takes its place)", written,
                                            found->path.RelativeTo(source.Parent())),
                     .help = "if that is another picture, add the one that the model names"}};
    }
    if (search == each) break;
  }
  return std::nullopt;
}

}  // namespace

Result<ResolvedPath> ResolvePath(const FileTable& files, const VirtualPath& source, std::string_view written,
                                 PathSearch search) {
  Result<ResolvedPath> as_written = ResolveAsWritten(files, source, written, search);
  if (as_written || as_written.GetError().help == kHelpForTie) return as_written;
  if (std::optional<ResolvedPath> other = FindOtherPicture(files, source, written, search))
    return *std::move(other);
  return as_written;
}

std::vector<std::string> OtherPicturePaths(const FileTable& files, const VirtualPath& source,
                                           std::string_view written, PathSearch search) {
  const std::size_t dot = written.rfind('.');
  const std::string extension = dot == std::string_view::npos ? "" : AsciiLower(written.substr(dot + 1));
  if (std::ranges::count(kPictureExtensions, extension) == 0 ||
      (search != PathSearch::kRelative && search != PathSearch::kNearby) ||
      files.RoleOf(source) != FileRole::kModel)
    return {};
  std::vector<std::string> paths;
  for (const std::string_view other : kPictureExtensions) {
    if (other != extension) paths.push_back(fmt::format("{}.{}", written.substr(0, dot), other));
  }
  return paths;
}

AnchoredGlob::AnchoredGlob(const VirtualPath& source, std::string_view written)
    : written_folder(
          written.substr(0, written.substr(0, written.find_first_of("*?")).find_last_of("/\\") + 1)),
      folder(source.Parent().Resolve(Composed(written_folder))),
      rest('/' + std::string(written.substr(written_folder.size()))) {
  // Names are cut from the matches by counting folders, so these must be plain.
  std::ranges::replace(written_folder, '\\', '/');
  while (written_folder.starts_with("./")) written_folder.erase(0, 2);
}

std::optional<std::string> AnchoredGlob::Match(const VirtualPath& path) const {
  if (!folder || !path.IsWithin(*folder) || path == *folder) return std::nullopt;
  const VirtualPath below = VirtualPath::Trusted(path.RelativeTo(*folder));
  return rest.Matches(below) ? std::optional(written_folder + below.Text()) : std::nullopt;
}

Result<std::vector<std::string>> ResolveGlob(const FileTable& files, const VirtualPath& source,
                                             std::string_view written) {
  std::vector<VirtualPath> places = files.former_paths.Of(source);
  places.insert(places.begin(), source);
  std::vector<std::string> matches;
  for (auto place = places.begin(); place != places.end() && matches.empty(); ++place) {
    const AnchoredGlob glob(*place, written);
    if (!glob.folder) continue;
    for (const VirtualPath& path : files.MayMatch(*glob.folder, glob.rest)) {
      if (std::optional<std::string> match = glob.Match(path)) matches.push_back(*std::move(match));
    }
  }
  if (const auto folder = matches.empty() ? AnchoredGlob(source, written).folder : std::nullopt;
      folder && IsIgnoredFolder(files, *folder))
    return InIgnoredFolder(written);
  std::sort(matches.begin(), matches.end());
  return matches;
}

}  // namespace galley
