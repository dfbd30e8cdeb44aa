#pragma once

#include <algorithm>
#include <string_view>

namespace galley {

/// Calls `visit` with each piece of `text` between separators, without the spaces around it.
void ForEachPiece(std::string_view text, char separator, const auto& visit) {
  while (!text.empty()) {
    std::string_view piece = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), piece.size() + 1));
    while (piece.starts_with(' ')) piece.remove_prefix(1);
    while (piece.ends_with(' ')) piece.remove_suffix(1);
    if (!piece.empty()) visit(piece);
  }
}

}  // namespace galley
