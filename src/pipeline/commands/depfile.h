#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace galley {

/// The prerequisites of Make's rules, as compilers write them. A line that is no rule is a path, and so is
/// one that `is_file`, whatever it looks like.
std::vector<std::string> ParseDepfile(std::string_view text,
                                      const std::function<bool(std::string_view)>& is_file = {});

}  // namespace galley
