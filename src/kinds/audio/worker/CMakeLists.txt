pkg_check_modules(ogg REQUIRED IMPORTED_TARGET GLOBAL ogg)

galley_layer(kinds/audio/worker USES audio formats platform kinds/audio
  LIBRARIES fmt::fmt PkgConfig::flac PkgConfig::libebur128 PkgConfig::libmpg123 PkgConfig::ogg PkgConfig::opus
    PkgConfig::sndfile PkgConfig::soxr PkgConfig::vorbisenc PkgConfig::vorbisfile)
