// A merged file before it is written: a run of pieces, some of which are conflicts.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace galley::merge {

struct Conflict {
  std::string message;
  std::string help;        ///< It may be empty.
  std::uint32_t line = 0;  ///< That of its first marker, or zero if that is not known.
};

/// The text to keep if one picks our side, and if one picks theirs. The two are equal unless it has
/// conflicts.
struct Piece {
  std::string ours;
  std::string theirs;
  std::vector<Conflict> conflicts;

  static Piece Agreed(const std::string& text) { return {text, text}; }
  bool IsEmpty() const { return ours.empty() && theirs.empty(); }
};

struct Merged {
  std::string text;
  std::vector<Conflict> conflicts;  ///< Empty if the merge is clean.
};

/// Puts git's markers around the lines that differ within each piece. Every piece must be whole lines.
Merged WithMarkers(const std::vector<Piece>& pieces, std::string_view line_end = "\n");

}  // namespace galley::merge
