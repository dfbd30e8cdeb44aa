#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace galley::dashboard {

/// What someone typed in the search box: words that must all occur, in any order and letter case.
class Query {
 public:
  explicit Query(std::string_view text);

  bool Matches(std::string_view folded_text) const;

 private:
  std::vector<std::string> words_;
};

}  // namespace galley::dashboard
