galley_layer(pack USES runtime platform vfs formats LIBRARIES fmt::fmt PkgConfig::zstd PkgConfig::lz4)
