// Numbers, flags and choices in a TOML source. Each `Read` leaves `out` as it is when `table` has no `key`.
#pragma once

#include <limits>
#include <span>

#include "base/try.h"
#include "steps/toml_file.h"

namespace galley {

struct NumberRange {
  double min = std::numeric_limits<float>::lowest();
  double max = std::numeric_limits<float>::max();
};

/// One number, or an array of them.
Result<std::vector<float>> NumbersIn(const toml::node& node, std::string_view key, NumberRange range = {});

/// The last `optional` numbers may be left out.
Status ReadNumbers(const toml::table& table, std::string_view key, std::span<float> out,
                   NumberRange range = {}, std::size_t optional = 0);

Status ReadFlag(const toml::table& table, std::string_view key, bool& out);

/// The index among `spellings` of what `table` says, if it has `key`.
Result<std::optional<std::size_t>> ChoiceAt(const toml::table& table, std::string_view key,
                                            std::span<const char* const> spellings);

template <typename Enum>
Status ReadChoice(const toml::table& table, std::string_view key, std::span<const char* const> spellings,
                  Enum& out) {
  GALLEY_ASSIGN(const std::optional<std::size_t> index, ChoiceAt(table, key, spellings));
  if (index) out = static_cast<Enum>(*index);
  return {};
}

}  // namespace galley
