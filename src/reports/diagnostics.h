// Diagnostics, as the commands and the dashboard both give them.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "galley/diagnostic.h"

namespace galley::reports {

using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
std::string Dump(const Json& json);

std::string_view NameOf(Severity severity);
std::vector<Diagnostic> WithoutNotes(std::vector<Diagnostic> diagnostics);
Json ToJson(std::span<const Diagnostic> diagnostics);

}  // namespace galley::reports
