galley_kind(placements USES geometry kinds/material LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
