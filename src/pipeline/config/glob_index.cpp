#include "pipeline/config/glob_index.h"

#include <algorithm>

#include "base/text.h"

namespace galley {

void GlobIndex::Add(std::size_t number, std::span<const Glob> globs) {
  if (globs.empty()) without_name_.push_back(number);
  for (const Glob& glob : globs) {
    std::vector<std::size_t>* shortest = nullptr;
    for (const std::string& name : glob.Names()) {
      if (name.find_first_of(Glob::kWildcards) != std::string::npos) continue;
      std::vector<std::size_t>& numbers = by_name_[name];
      if (shortest == nullptr || numbers.size() <= shortest->size()) shortest = &numbers;
    }
    (shortest != nullptr ? *shortest : without_name_).push_back(number);
  }
}

std::vector<std::size_t> GlobIndex::MayMatch(const VirtualPath& path) const {
  std::vector<std::size_t> numbers = without_name_;
  for (VirtualPath rest = by_name_.empty() ? VirtualPath() : path; !rest.IsRoot(); rest = rest.Parent()) {
    if (const auto found = by_name_.find(AsciiLower(rest.Name())); found != by_name_.end())
      numbers.insert(numbers.end(), found->second.begin(), found->second.end());
  }
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

}  // namespace galley
