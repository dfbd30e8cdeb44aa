galley_layer(kinds/level USES steps formats geometry kinds/config kinds/material kinds/mesh kinds/skeleton
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
