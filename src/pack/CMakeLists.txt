galley_layer(pack USES outputs runtime platform vfs formats LIBRARIES fmt::fmt PkgConfig::zstd PkgConfig::lz4)
