#include <fmt/core.h>

#include "base/try.h"
#include "galley/importer.h"

namespace galley {

Result<Reference> Reference::Parse(const Kind& kind, std::string_view text) {
  constexpr std::string_view kIdPrefix = "asset:";
  Reference reference{.kind = kind};
  if (text.starts_with(kIdPrefix)) {
    reference.id = AssetId::Parse(text.substr(kIdPrefix.size())).value_or(AssetId{});
    if (!reference.id.IsNil()) return reference;
    return Invalid(fmt::format(R"("{}" does not hold an id)", text),
                   "write asset: and then an id as `galley list` shows it");
  }

  std::string_view path = text;
  if (path.starts_with('/')) {
    reference.search = PathSearch::kFromRoot;
    path.remove_prefix(1);
  }
  const std::string marker = '#' + kind.Name() + '/';
  const std::size_t at = path.find(marker);
  reference.path = path.substr(0, at);
  if (at != std::string_view::npos) reference.name = path.substr(at + marker.size());
  if (!reference.path.empty()) return reference;
  return Invalid(fmt::format(R"("{}" names no file)", text), "write a path, or asset: and an id");
}

}  // namespace galley
