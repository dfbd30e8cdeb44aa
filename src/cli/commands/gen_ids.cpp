#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/catalog.h"
#include "outputs/output_file.h"
#include "platform/files.h"

namespace galley::cli {
namespace {

/// It holds the names' hashes, and so no name needs quoting or turning into an identifier.
constexpr const char* kIdsHeader = R"(// Written by `galley gen-ids`. Do not edit it.
#pragma once

#include "galley/asset_id.h"

namespace {name} {{
namespace detail {{

struct Row {{
  std::uint64_t name, high, low;
}};

inline constexpr std::size_t kCount = {count};
inline constexpr Row kRows[kCount] = {{
{rows}}};

void no_asset_has_this_name();

}}  // namespace detail

/// The id of the asset with this name. Any other name fails to compile.
consteval ::galley::AssetId Id(std::string_view name) {{
  const std::uint64_t hash = ::galley::AssetName::Of(name).hash;
  std::size_t at = 0;
  for (std::size_t end = detail::kCount; at < end;) {{
    const std::size_t middle = (at + end) / 2;
    detail::kRows[middle].name < hash ? at = middle + 1 : end = middle;
  }}
  if (at == detail::kCount || detail::kRows[at].name != hash) detail::no_asset_has_this_name();
  ::galley::AssetId id;
  for (std::size_t i = 0; i < 16; ++i)
    id.bytes[i] = static_cast<std::uint8_t>((i < 8 ? detail::kRows[at].high : detail::kRows[at].low) >> (56 - i % 8 * 8));
  return id;
}}

}}  // namespace {name}
)";

bool IsNamespace(std::string_view text) {
  const std::size_t split = text.find("::");
  if (split != std::string_view::npos)
    return IsNamespace(text.substr(0, split)) && IsNamespace(text.substr(split + 2));
  const auto is_letter = [](char c) { return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  return !text.empty() && is_letter(text[0]) &&
         std::ranges::all_of(text, [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); });
}

/// As a game finds them: a retained asset has given up its name, and a current one wins over a last good one.
std::map<AssetName, AssetId> IdsByName(const std::vector<ManifestAsset>& assets) {
  std::map<AssetName, AssetId> ids;
  for (const Standing standing : {Standing::kCurrent, Standing::kLastGood}) {
    for (const ManifestAsset& asset : assets) {
      if (asset.standing != standing) continue;
      ids.emplace(AssetName::Of(asset.name), asset.id);
      for (const AssetName alias : asset.aliases) ids.emplace(alias, asset.id);
    }
  }
  return ids;
}

class GenIds final : public Command {
 public:
  CommandSpec Spec() override {
    return {"gen-ids",
            "Write a C++ header of the last cook's ids, so that a wrong name fails to compile",
            {{"-o,--output", "The header. It is left alone if it is up to date", &output_,
              Argument::Need::kRequired},
             {"--namespace", "Default: assets", &namespace_},
             platform_.Spec()}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    if (!IsNamespace(namespace_))
      return Invalid('"' + namespace_ + "\" is not a C++ namespace", "write it like game::assets");
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    const std::map<AssetName, AssetId> ids = IdsByName(catalog.Assets());
    if (ids.empty())
      return NotFound("nothing has been cooked in " + catalog.GetProject().Root().Text(),
                      "run `galley cook` first");

    std::string rows;
    for (const auto& [name, id] : ids) {
      const std::span bytes(id.bytes);
      rows += fmt::format("    {{0x{:016x}U, 0x{:02x}U, 0x{:02x}U}},\n", name.hash,
                          fmt::join(bytes.first(8), ""), fmt::join(bytes.last(8), ""));
    }
    const std::string text = fmt::format(fmt::runtime(kIdsHeader), fmt::arg("name", namespace_),
                                         fmt::arg("count", ids.size()), fmt::arg("rows", rows));
    const DiskPath file(output_);
    const Result<FileContent> old = ReadFile(file);
    const bool is_new = !old || AsText(old->bytes) != text;
    if (is_new) {
      GALLEY_TRY(WriteOutput({.path = file,
                              .command = "galley gen-ids",
                              .signature = text.substr(0, text.find('\n')),
                              .project = catalog.GetProject().Root()},
                             AsBytes(text)));
    }
    common.json ? PrintJson({{"file", output_}, {"names", ids.size()}, {"written", is_new}})
                : PrintLine(is_new ? "wrote " + output_ : output_ + " is up to date");
    return ExitCode::kDone;
  }

 private:
  std::string output_;
  std::string namespace_ = "assets";
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakeGenIds() {
  return std::make_unique<GenIds>();
}

}  // namespace galley::cli
