pkg_check_modules(vorbisfile REQUIRED IMPORTED_TARGET GLOBAL vorbisfile vorbis)
pkg_check_modules(opusfile REQUIRED IMPORTED_TARGET GLOBAL opusfile)

galley_layer(audio NO_EXCEPTIONS USES formats LIBRARIES PkgConfig::vorbisfile PkgConfig::opusfile)
add_library(galley::audio ALIAS galley_audio)
