galley_layer(formats NO_EXCEPTIONS HOT LIBRARIES meshoptimizer::meshoptimizer PkgConfig::zstd PkgConfig::lz4)
