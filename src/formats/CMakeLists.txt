find_package(meshoptimizer REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET GLOBAL liblz4)

galley_layer(formats NO_EXCEPTIONS HOT LIBRARIES meshoptimizer::meshoptimizer PkgConfig::zstd PkgConfig::lz4)
