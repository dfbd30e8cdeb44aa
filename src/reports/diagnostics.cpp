#include "reports/diagnostics.h"

#include <array>
#include <nlohmann/json.hpp>

namespace galley::reports {

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string_view NameOf(Severity severity) {
  constexpr std::array<std::string_view, 3> kSeverities = {"note", "warning", "error"};
  return kSeverities[static_cast<std::size_t>(severity)];
}

std::vector<Diagnostic> WithoutNotes(std::vector<Diagnostic> diagnostics) {
  std::erase_if(diagnostics, [](const Diagnostic& each) { return each.severity == Severity::kNote; });
  return diagnostics;
}

Json ToJson(std::span<const Diagnostic> diagnostics) {
  Json list = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) {
    Json& item = list.emplace_back(Json{{"path", diagnostic.path},
                                        {"severity", NameOf(diagnostic.severity)},
                                        {"message", diagnostic.message}});
    if (diagnostic.line > 0) item["line"] = diagnostic.line;
    if (!diagnostic.help.empty()) item["help"] = diagnostic.help;
  }
  return list;
}

}  // namespace galley::reports
