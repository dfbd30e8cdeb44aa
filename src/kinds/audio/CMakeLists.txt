# For their versions alone, which belong in job keys. Only galley-worker links them.
foreach(library flac libebur128 libmpg123 opus sndfile vorbisenc)
  galley_find_module(${library} MODULES ${library})
endforeach()
galley_find_module(libopusenc MODULES libopusenc HEADER opus/opusenc.h LIBRARY opusenc)
galley_find_module(soxr MODULES soxr HEADER soxr.h LIBRARY soxr)
set(versions "")
foreach(library flac libebur128 libmpg123 libopusenc opus sndfile soxr vorbisenc)
  string(APPEND versions "${library} ${${library}_VERSION} ")
endforeach()

galley_layer(kinds/audio USES steps audio formats kinds/texture LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(settings.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_AUDIO_VERSIONS="${versions}")
