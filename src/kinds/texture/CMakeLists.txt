# This is found here for its version, which belongs in job keys. Only worker/ links it.
find_package(OpenEXR REQUIRED)

galley_kind(texture USES codecs platform
  LIBRARIES astcenc::astcenc fmt::fmt nlohmann_json::nlohmann_json JPEG::JPEG PNG::PNG PkgConfig::deflate
    PkgConfig::isal PkgConfig::webp PkgConfig::zstd tomlplusplus::tomlplusplus)
set_source_files_properties(astc_decoder.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_ASTCENC_VERSION="${astcenc_VERSION}")
set_source_files_properties(module.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_OPENEXR_VERSION="${OpenEXR_VERSION}")
