// Reads the numbers that follow a PLY file's header, as text or in either byte order.
#pragma once

#include "kinds/mesh/classic/lines.h"
#include "kinds/mesh/ply/header.h"

namespace galley::mesh::ply {

/// The values of one item of an element.
struct Item {
  std::vector<double> scalars;             ///< For each property. That of a list is unused.
  std::vector<std::vector<double>> lists;  ///< For each property. That of a scalar is empty.
};

class BodyReader {
 public:
  explicit BodyReader(const Header& header)
      : header_(header),
        lines_(header.encoding == Encoding::kText ? header.body : ""),
        rest_(header.encoding == Encoding::kText ? "" : header.body) {}

  /// Reads the next item, which is number `index` of `element`. Passing the same `item` again saves
  /// allocating.
  Status Read(const Element& element, std::uint64_t index, Item& item);

  /// Returns an error, which in a text file has the line of the latest item.
  Error DamagedHere(std::string_view cause) const;

 private:
  bool ReadItem(const Element& element, Item& item);
  bool Take(NumberType type, double& number);

  const Header& header_;
  classic::LineReader lines_;
  std::string_view rest_;  ///< What is left of a text file's line, or of a binary file.
};

}  // namespace galley::mesh::ply
