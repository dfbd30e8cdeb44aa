#include "merge/pieces.h"

#include <algorithm>
#include <cassert>

namespace galley::merge {
namespace {

std::string_view FirstLineOf(std::string_view lines) {
  return lines.substr(0, lines.find('\n') + 1);
}

std::string_view LastLineOf(std::string_view lines) {
  return lines.substr(lines.substr(0, lines.size() - 1).rfind('\n') + 1);
}

}  // namespace

Merged WithMarkers(const std::vector<Piece>& pieces, std::string_view line_end) {
  Merged merged;
  std::uint32_t line = 1;
  const auto append = [&](std::string_view lines) {
    assert(lines.empty() || lines.ends_with('\n'));
    merged.text += lines;
    line += static_cast<std::uint32_t>(std::ranges::count(lines, '\n'));
  };
  const auto mark = [&](std::string marker) { append(marker.append(line_end)); };
  for (const Piece& piece : pieces) {
    assert(piece.conflicts.empty() == (piece.ours == piece.theirs));
    if (piece.conflicts.empty()) {
      append(piece.ours);
      continue;
    }
    std::string_view ours = piece.ours;
    std::string_view theirs = piece.theirs;
    while (!ours.empty() && !theirs.empty() && FirstLineOf(ours) == FirstLineOf(theirs)) {
      append(FirstLineOf(ours));
      ours.remove_prefix(FirstLineOf(ours).size());
      theirs.remove_prefix(FirstLineOf(theirs).size());
    }
    const std::string_view all_ours = ours;
    while (!ours.empty() && !theirs.empty() && LastLineOf(ours) == LastLineOf(theirs)) {
      ours.remove_suffix(LastLineOf(ours).size());
      theirs.remove_suffix(LastLineOf(theirs).size());
    }
    for (const Conflict& conflict : piece.conflicts)
      merged.conflicts.push_back({conflict.message, conflict.help, line});
    mark("<<<<<<< ours");
    append(ours);
    mark("=======");
    append(theirs);
    mark(">>>>>>> theirs");
    append(all_ours.substr(ours.size()));
  }
  return merged;
}

}  // namespace galley::merge
