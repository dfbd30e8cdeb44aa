#include "dashboard/query.h"

#include <algorithm>

#include "base/text.h"
#include "pipeline/files/spelling.h"

namespace galley::dashboard {

Query::Query(std::string_view text) {
  std::string folded = Folded(ValidUtf8(text));
  std::ranges::replace(folded, '\\', '/');
  for (std::size_t start = 0; start < folded.size();) {
    const std::size_t end = std::min(folded.find(' ', start), folded.size());
    if (end > start) words_.push_back(folded.substr(start, end - start));
    start = end + 1;
  }
}

bool Query::Matches(std::string_view folded_text) const {
  return std::ranges::all_of(
      words_, [&](const std::string& word) { return folded_text.find(word) != std::string_view::npos; });
}

}  // namespace galley::dashboard
