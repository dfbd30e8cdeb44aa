// Cooks and exports the custom properties of joints, and of the parts of a mesh.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <vector>

#include "formats/property_layout.h"
#include "kinds/material/canonical.h"

namespace galley {

/// Builds a cooked file's table of properties. The names and texts go into the file as they are added.
class PropertyWriter {
 public:
  explicit PropertyWriter(ByteWriter& file) : file_(file) {}

  /// Owners must be added in rising order.
  void Add(std::uint32_t owner, std::vector<CanonicalParameter> properties);

  property_layout::Table Finish() { return AppendTable(file_, records_); }

 private:
  ByteWriter& file_;
  std::vector<property_layout::Property> records_;
};

/// Returns an object with a member for each property. Numbers that floats cannot hold keep all their digits.
nlohmann::ordered_json DescribeProperties(const CustomProperties& properties);

}  // namespace galley
