galley_layer(pack USES codecs outputs runtime platform vfs formats LIBRARIES fmt::fmt PkgConfig::zstd PkgConfig::lz4)
