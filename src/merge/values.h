// Compares values by what they mean, however they are spelled.
#pragma once

#include <toml++/toml.h>

#include <optional>

#include "merge/document.h"

namespace galley::merge {

/// One spelling for all equal values. It is not always TOML.
std::string CanonicalText(const toml::node& node);

/// The same for the text of a value. Text that is not a value is returned as it is.
std::string CanonicalText(std::string_view value);

/// The string that the text of a value spells, if it is one.
std::optional<std::string> StringIn(std::string_view value);

/// The string that the table's own `key` has, if it has one.
std::optional<std::string> StringAt(const Table& table, std::string_view key);

/// A line for each value in the table and below it, with its key, in sorted order.
std::vector<std::string> FactsOf(const Table& table);

/// Whether the two have the same values and the same comments.
bool SayTheSame(const Table& one, const Table& other);

}  // namespace galley::merge
