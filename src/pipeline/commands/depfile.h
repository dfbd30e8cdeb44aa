#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace galley {

/// The prerequisites of Make's rules, as compilers write them. Text with no rule is a path on each line.
std::vector<std::string> ParseDepfile(std::string_view text);

}  // namespace galley
