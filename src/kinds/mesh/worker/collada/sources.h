// Reads a `source`: a table of numbers or names that meshes, skins and animations refer to.
#pragma once

#include "kinds/mesh/worker/collada/document.h"

namespace galley::mesh::collada {

struct NumberTable {
  std::size_t width = 1;       ///< The numbers in each row, which is at least one.
  std::vector<float> numbers;  ///< Row after row.

  std::size_t RowCount() const { return numbers.size() / width; }
  std::span<const float> Row(std::size_t row) const { return std::span(numbers).subspan(row * width, width); }
};

/// Returns the `input` of `parent` that has a semantic, or an empty element.
Element InputOf(Document& document, Element parent, std::string_view semantic);

/// Returns the source that an `input` refers to. Fails if there is no such input or source.
Result<Element> SourceOf(Document& document, Element parent, std::string_view semantic);
Result<Element> SourceOf(Document& document, Element input);

/// Says whether to leave out the columns whose parameters have no name, as the specification asks. Exporters
/// leave the parameters of matrices and keys unnamed, and do not mean that.
enum class Columns : std::uint8_t { kNamed, kAll };

Result<NumberTable> ReadNumbers(Document& document, Element source, Columns columns = Columns::kAll);
std::vector<std::string_view> ReadNames(Document& document, Element source);

}  // namespace galley::mesh::collada
