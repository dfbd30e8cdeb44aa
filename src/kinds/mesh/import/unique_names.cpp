#include "kinds/mesh/import/unique_names.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"

namespace galley::mesh {

std::vector<std::string> UniqueNames(std::vector<std::string> names, std::string_view fallback) {
  std::unordered_map<std::string, std::size_t> last_ordinal;  // Of every name that is taken.
  std::vector<std::string*> waiting;
  for (std::string& name : names) {
    name = ValidUtf8(name);
    std::ranges::replace_if(
        name, [](char c) { return static_cast<unsigned char>(c) < ' '; }, '_');
    if (name.empty() || !last_ordinal.emplace(name, 1).second) waiting.push_back(&name);
  }
  for (std::string* name : waiting) {
    const std::string stem = name->empty() ? std::string(fallback) : *name;
    *name = stem;
    while (!last_ordinal.emplace(*name, 1).second) *name = stem + '.' + std::to_string(++last_ordinal[stem]);
  }
  return names;
}

}  // namespace galley::mesh
