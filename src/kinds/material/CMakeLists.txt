galley_layer(kinds/material USES steps formats LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
