galley_test(codecs LIBRARIES galley_codecs galley_formats PkgConfig::zstd)
