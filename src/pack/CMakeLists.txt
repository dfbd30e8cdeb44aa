galley_layer(pack USES vfs formats LIBRARIES fmt::fmt PkgConfig::zstd PkgConfig::lz4)
