galley_kind(skeleton USES geometry kinds/material LIBRARIES nlohmann_json::nlohmann_json)
