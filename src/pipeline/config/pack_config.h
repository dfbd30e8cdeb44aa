// The table [pack] of galley.toml. The manual's tables, in docs/paks.md, are made from these declarations.
#pragma once

#include "formats/pak_names.h"
#include "pipeline/config/config_fields.h"

namespace galley {

/// How settings spell the values of PakCodec.
inline constexpr std::array<std::string_view, 4> kPakCodecNames = {"raw", "zstd", "lz4", "blocks"};
inline constexpr Range kPakLevels{1, 19};

struct PackGroupConfig : ConfigFields {
  std::uint32_t line = Line();
  std::string name =
      TextLike("name", kRequired, "^[a-z0-9_-]{1,32}$", "The group is written as `<name>.pak`.").value_or("");
  std::vector<Glob> globs =
      Globs("match", kRequired, "The group's sources. The last group that matches a source gets it.");
  std::optional<PakCodec> codec = Choice<PakCodec>("compression", Unset{"that of `[pack]`"}, kPakCodecNames,
                                                   "How the group is compressed.");
  std::optional<int> level =
      Integer<int>("level", Unset{"that of `[pack]`"}, kPakLevels, "The group's level of compression.");

  void Check() const {
    if (!IsValidGroupName(name)) Refuse({}, "a pak group needs a name of up to 32 of a-z, 0-9, _ and -");
    if (globs.empty()) Refuse({}, "this group matches nothing", R"(add a line such as match = "dlc/**")");
  }
};

struct PackConfig : ConfigFields {
  PakCodec codec = Choice(
      "compression", PakCodec::kBlocks, kPakCodecNames,
      R"(How paks are compressed. `"blocks"` is `"zstd"` with a codec of its own for GPU blocks. `"zstd"` loads faster and is larger, and `"lz4"` more so.)");
  int level =
      Integer<int>("level", 9, kPakLevels, "A higher level gives smaller paks, and takes longer to pack.");
  ByteSize size_cap =
      Size("max_size_mib", 2047, "A larger group continues in `main.1.pak`, `main.2.pak` and so on.");
  std::vector<Glob> keep =
      Globs("keep", Unset{"none"}, "The sources that only code loads, which ship even with `--root`.");
  std::vector<Glob> may_move_to_main = Globs(
      "may_move_to_main", Unset{"none"}, "The sources that every player gets if another group needs them.");
  std::vector<PackGroupConfig> groups =
      Sections<PackGroupConfig>("groups", "The groups besides `main`, which an installation may leave out.");
};

}  // namespace galley
