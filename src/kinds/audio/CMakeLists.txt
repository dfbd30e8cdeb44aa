# For their versions alone, which belong in job keys. Only galley-worker links them.
set(versions "")
foreach(library flac libebur128 libopusenc opus sndfile soxr vorbisenc)
  pkg_check_modules(${library} REQUIRED IMPORTED_TARGET GLOBAL ${library})
  string(APPEND versions "${library} ${${library}_VERSION} ")
endforeach()

galley_layer(kinds/audio USES steps audio codecs formats kinds/texture LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(settings.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_AUDIO_VERSIONS="${versions}")
