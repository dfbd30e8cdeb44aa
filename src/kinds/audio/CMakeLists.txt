# These are found here for their versions, which belong in job keys. Only worker/ links them.
foreach(library flac libebur128 libmpg123 opus sndfile vorbisenc)
  galley_find_module(${library} MODULES ${library})
endforeach()
galley_find_module(soxr MODULES soxr HEADER soxr.h LIBRARY soxr)
set(versions "")
foreach(library flac libebur128 libmpg123 opus sndfile soxr vorbisenc)
  string(APPEND versions "${library} ${${library}_VERSION} ")
endforeach()

galley_kind(audio USES audio kinds/texture LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(module.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_AUDIO_VERSIONS="${versions}")
