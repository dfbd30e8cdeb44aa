#include "pipeline/files/path_resolver.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "pipeline/files/spelling.h"

namespace galley {
namespace {

constexpr int kFoldersUpNearby = 2;

/// How many names, from the end, the two paths share.
int SharedTail(std::string_view a, std::string_view b) {
  const auto same = [](char x, char y) { return x == y || (x == '\\' && y == '/'); };
  const auto end = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend(), same).second;
  return static_cast<int>(std::count(b.rbegin(), end, '/')) + (end == b.rend() ? 1 : 0);
}

/// Of the files with the right name, those closest to `folder`: beside the source, then below it, then under
/// each folder above. Among those, the ones whose folders agree best with the written path.
std::vector<VirtualPath> Nearest(const std::vector<VirtualPath>& named, const VirtualPath& folder,
                                 std::string_view written) {
  std::vector<VirtualPath> near;
  std::copy_if(named.begin(), named.end(), std::back_inserter(near),
               [&](const VirtualPath& path) { return path.Parent() == folder; });
  VirtualPath within = folder;
  for (int up = 0; near.empty() && up <= kFoldersUpNearby; ++up, within = within.Parent()) {
    std::copy_if(named.begin(), named.end(), std::back_inserter(near),
                 [&](const VirtualPath& path) { return path.IsWithin(within); });
  }
  const std::string folded = Folded(written);
  const auto score = [&](const VirtualPath& path) {
    return std::pair(SharedTail(folded, Folded(path.Text())), written.ends_with(path.Name()));
  };
  std::pair best(0, false);
  for (const VirtualPath& path : near) best = std::max(best, score(path));
  std::erase_if(near, [&](const VirtualPath& path) { return score(path) < best; });
  return near;
}

/// Each key of `former` counts as a file.
Result<ResolvedPath> ResolveFrom(const FileTable& files, const VirtualPath& folder, std::string_view written,
                                 PathSearch search, const std::map<VirtualPath, VirtualPath>& former) {
  const std::string composed = Composed(written);
  std::optional<VirtualPath> exact = folder.Resolve(composed);
  if (exact) exact = files.ThroughLinks(*std::move(exact));
  if (exact && (files.Facts(*exact).exists || former.contains(*exact))) return ResolvedPath{*exact};

  std::vector<VirtualPath> named = files.Named(FoldedName(composed));
  for (const auto& [path, source] : former) named.push_back(path);
  std::vector<VirtualPath> fits;
  if (exact) {
    const std::string folded = Folded(exact->Text());
    std::copy_if(named.begin(), named.end(), std::back_inserter(fits),
                 [&](const VirtualPath& path) { return Folded(path.Text()) == folded; });
  }
  const bool by_name = fits.empty() && search == PathSearch::kNearby;
  if (by_name) fits = Nearest(named, folder, composed);

  if (fits.size() > 1) {
    return NotFound(fmt::format(R"("{}" could be "{}" or "{}")", written, fits[0].RelativeTo(folder),
                                fits[1].RelativeTo(folder)),
                    "write the exact path, or rename one of the two");
  }
  if (fits.empty() && !exact && !by_name) {
    return NotFound(fmt::format("\"{}\" is outside the project, so it is not read", written),
                    "copy it into the project, and export again with a relative path");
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

}  // namespace

Result<ResolvedPath> ResolvePath(const FileTable& files, const VirtualPath& source, std::string_view written,
                                 PathSearch search) {
  Result<ResolvedPath> as_it_is = ResolveFrom(files, StartOfSearch(source, search), written, search, {});
  if (as_it_is || search == PathSearch::kOnDisk || files.former_paths.IsEmpty()) return as_it_is;

  const auto former = files.former_paths.Named(FoldedName(Composed(written)));
  std::vector<VirtualPath> places = files.former_paths.Of(source);
  places.insert(places.begin(), source);
  for (const VirtualPath& place : places) {
    Result<ResolvedPath> found = ResolveFrom(files, StartOfSearch(place, search), written, search, former);
    if (!found) continue;
    if (!files.Facts(found->path).exists && former.contains(found->path))
      found->path = former.at(found->path);
    return found;
  }
  return as_it_is;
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

std::vector<std::string> ResolveGlob(const FileTable& files, const VirtualPath& source,
                                     std::string_view written) {
  std::vector<VirtualPath> places = files.former_paths.Of(source);
  places.insert(places.begin(), source);
  std::vector<std::string> matches;
  for (auto place = places.begin(); place != places.end() && matches.empty(); ++place) {
    const AnchoredGlob glob(*place, written);
    files.ForEach([&](const VirtualPath& path, const FileFacts& facts) {
      if (auto match = facts.exists ? glob.Match(path) : std::nullopt) matches.push_back(*std::move(match));
    });
  }
  std::sort(matches.begin(), matches.end());
  return matches;
}

}  // namespace galley
