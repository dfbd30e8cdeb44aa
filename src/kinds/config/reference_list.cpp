#include "kinds/config/reference_list.h"

#include <algorithm>

namespace galley {

ReferenceList::Target ReferenceList::TargetOf(const Reference& reference) {
  return {reference.use, reference.kind, reference.id, reference.search, reference.path, reference.name};
}

void ReferenceList::Add(const Reference& reference) {
  std::vector<Reference>& alike = by_use_[static_cast<std::size_t>(reference.use)];
  const auto [place, is_new] = places_.emplace(TargetOf(reference), static_cast<std::uint32_t>(alike.size()));
  if (is_new) return alike.push_back(reference);
  Reference& known = alike[place->second];
  known.line = std::min(known.line, reference.line);
  known.passes_requests = known.passes_requests || reference.passes_requests;
  known.request.values.insert(reference.request.values.begin(), reference.request.values.end());
}

std::uint32_t ReferenceList::SlotOf(const Reference& reference) const {
  std::size_t slot = places_.at(TargetOf(reference));
  for (std::size_t use = 0; use < static_cast<std::size_t>(reference.use); ++use) slot += by_use_[use].size();
  return static_cast<std::uint32_t>(slot);
}

std::vector<Reference> ReferenceList::Take() {
  std::vector<Reference> all;
  for (std::vector<Reference>& alike : by_use_) std::ranges::move(alike, std::back_inserter(all));
  return all;
}

}  // namespace galley
