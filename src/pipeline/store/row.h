#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "galley/bytes.h"

namespace galley {

/// A change to a table of the registry's database.
struct Row {
  std::string key;
  std::optional<Bytes> value;  ///< Nothing deletes the row.
};

enum class RowSelection : std::uint8_t { kChanged, kAll };

}  // namespace galley
