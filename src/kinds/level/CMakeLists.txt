galley_kind(level USES geometry kinds/collision kinds/config kinds/material kinds/mesh kinds/placements kinds/skeleton
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
