galley_layer(audio AS audio NO_EXCEPTIONS USES formats LIBRARIES PkgConfig::vorbisfile PkgConfig::opusfile)
