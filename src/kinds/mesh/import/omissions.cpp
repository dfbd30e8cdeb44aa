#include "kinds/mesh/import/omissions.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.h"

namespace galley::mesh {

void Omissions::Add(const Omission& cause, std::string_view name) {
  auto group =
      std::ranges::find(groups_, cause.message, [](const Group& each) { return each.cause.message; });
  if (group == groups_.end()) group = groups_.insert(group, {cause, {}});
  if (group->names.empty() || group->names.back() != name) group->names.emplace_back(name);
}

void Omissions::Report(JobContext& context) {
  constexpr std::size_t kMostNames = 12;
  for (auto& [cause, names] : groups_) {
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    const std::span shown = std::span(names).first(std::min(names.size(), kMostNames));
    std::string message = ValidUtf8(fmt::format(R"({}: "{}")", cause.message, fmt::join(shown, R"(", ")")));
    if (shown.size() < names.size()) message += fmt::format(" and {} more", names.size() - shown.size());
    if (cause.weight == Omission::Weight::kNote) {
      context.Note(std::move(message), std::string(cause.help));
    } else {
      context.Warn(std::move(message), std::string(cause.help));
    }
  }
  groups_.clear();
}

}  // namespace galley::mesh
