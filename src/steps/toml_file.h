// What reading each of galley's TOML files has in common. Every error carries its line.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

#include "galley/asset_id.h"
#include "galley/bytes.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley {

/// About as much as is read in a millisecond.
inline constexpr ByteSize kQuickToml{16 << 10};

/// Also refuses merge-conflict markers and UTF-16. With no `job`, nesting has its default limit.
Result<toml::table> ParseAnyToml(std::string_view text, JobContext* job = nullptr);

/// For a format of galley's own: also refuses a `version` key newer than `newest_version`.
Result<toml::table> ParseToml(std::string_view text, std::int64_t newest_version, JobContext* job = nullptr);

Error ErrorAt(const toml::node& node, std::string message, std::string help = {});

/// Fails on a key that is not `known`, and names the nearest that is.
Status CheckKeys(const toml::table& table, const std::vector<std::string>& known);

/// Each of these gives nothing, or an empty value, when `table` has no `key`.
Result<std::optional<std::string>> TextAt(const toml::table& table, std::string_view key);
Result<std::optional<AssetId>> IdAt(const toml::table& table, std::string_view key);
Result<std::optional<std::uint64_t>> CountAt(const toml::table& table, std::string_view key,
                                             std::int64_t least = 1, std::int64_t most = INT32_MAX);
Result<const toml::table*> TableAt(const toml::table& table, std::string_view key);

/// One string, or an array of them.
Result<std::vector<std::string>> TextsAt(const toml::table& table, std::string_view key);

}  // namespace galley
