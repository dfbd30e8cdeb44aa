#include "view/app/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

namespace galley::view {
namespace {

void PrintEvent(const nlohmann::ordered_json& event) {
  fmt::print("{}\n", event.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
  std::fflush(stdout);
}

}  // namespace

std::string TextOf(const Error& error) {
  return "galley-view: error: " + error.message + (error.help.empty() ? "" : "\n  help: " + error.help);
}

void PrintProblem(const std::string& text) {
  // A file's name must not command the terminal.
  std::string plain = text;
  std::ranges::replace_if(
      plain, [](char c) { return c != '\n' && (static_cast<unsigned char>(c) < ' ' || c == '\x7f'); }, '?');
  fmt::print(stderr, "{}\n", plain);
}

bool Report::SetProblems(const Problems& problems) {
  if (problems == problems_) return false;
  for (const std::string& text : problems) {
    if (problems_.contains(text)) continue;
    PrintProblem(text);
    if (options_.json) PrintEvent({{"event", "error"}, {"message", text}});
  }
  if (problems.empty())
    options_.json ? PrintEvent({{"event", "mended"}}) : PrintProblem("galley-view: no errors remain");
  problems_ = problems;
  return true;
}

void Report::Wrote(const std::map<AssetId, AssetHandle>& held) const {
  if (!options_.json) {
    fmt::print("wrote {}\n", options_.output);
    std::fflush(stdout);
    return;
  }
  nlohmann::ordered_json handles = nlohmann::ordered_json::object();
  for (const auto& [id, handle] : held)
    handles[handle.Name()] = {{"index", handle.Weak().index},
                              {"generation", handle.Weak().generation},
                              {"revision", handle.Revision()}};
  PrintEvent({{"event", "frame"}, {"output", options_.output}, {"handles", std::move(handles)}});
}

}  // namespace galley::view
