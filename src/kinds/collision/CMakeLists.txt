galley_kind(collision USES geometry kinds/skeleton LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
