galley_kind(environment USES codecs kinds/texture LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
