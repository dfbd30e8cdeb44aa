#include <fmt/core.h>

#include "base/try.h"
#include "galley/importer.h"

namespace galley {
namespace {

/// That of "model.glb#material/Oak". None if the `#` is part of a file's or folder's name.
Kind KindNamedIn(std::string_view path) {
  const std::size_t mark = path.find('#', path.find('.'));
  const std::size_t slash = path.find('/', mark);
  if (slash == std::string_view::npos || path.find('.', mark) < slash) return {};
  return Kind(path.substr(mark + 1, slash - mark - 1));
}

}  // namespace

Result<Reference> Reference::Parse(const Kind& kind, std::string_view text) {
  constexpr std::string_view kIdPrefix = "asset:";
  Reference reference{.kind = kind};
  const bool is_marked = text.starts_with(kIdPrefix);
  std::string_view path = text.substr(is_marked ? kIdPrefix.size() : 0);
  // A file that has an importer has an extension, and an id has none.
  if (is_marked && path.find_first_of("./\\") == std::string_view::npos) {
    reference.id = AssetId::Parse(path).value_or(AssetId{});
    if (!reference.id.IsNil()) return reference;
    return Invalid(fmt::format(R"("{}" does not hold an id)", text),
                   "write asset: and then an id as `galley list` shows it");
  }

  if (kind == Kind()) reference.kind = KindNamedIn(path);
  if (path.starts_with('/')) {
    reference.search = PathSearch::kFromRoot;
    path.remove_prefix(1);
  }
  const std::string marker = '#' + reference.kind.Name() + '/';
  const std::size_t at = path.find(marker);
  reference.path = path.substr(0, at);
  if (at != std::string_view::npos) reference.name = path.substr(at + marker.size());
  if (!reference.path.empty()) return reference;
  return Invalid(fmt::format(R"("{}" names no file)", text), "write a path, or asset: and an id");
}

}  // namespace galley
