// The [pack] table of galley.toml. docs/paks.md is its manual.
#pragma once

#include "formats/pak_names.h"
#include "pipeline/config/glob.h"

namespace galley {

struct PackConfig {
  struct Group {
    std::string name = std::string(kMainGroup);
    std::vector<Glob> globs;
    PakCodec codec = PakCodec::kZstd;
    int level = 9;
  };

  std::vector<Group> groups = {Group()};  ///< The main one first.
  std::vector<Glob> keep;
  std::vector<Glob> may_move_to_main;
  ByteSize size_cap = Mebibytes(2047);
};

}  // namespace galley
