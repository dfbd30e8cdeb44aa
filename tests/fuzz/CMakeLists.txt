# The targets run under every build, for a short seeded pass. The preset "fuzz" also links them with libFuzzer.
file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
add_library(galley_fuzz_targets STATIC ${sources})
target_link_libraries(galley_fuzz_targets
  PUBLIC galley_test_support galley::audio galley::runtime galley_formats
  PRIVATE galley::kinds galley::remote galley_pack galley_codecs galley_kinds_audio galley_kinds_placements galley_kinds_texture galley_platform galley_vfs PkgConfig::deflate
    PkgConfig::zstd galley_merge galley_steps nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

galley_test(fuzz LIBRARIES galley_fuzz_targets)

add_library(galley_fuzz_driver OBJECT driver/libfuzzer.cpp)
target_link_libraries(galley_fuzz_driver PUBLIC galley_fuzz_targets)
if(GALLEY_SANITIZERS MATCHES "fuzzer")
  add_executable(galley-fuzz)
  target_link_libraries(galley-fuzz PRIVATE galley_fuzz_driver)
  target_link_options(galley-fuzz PRIVATE -fsanitize=fuzzer)
endif()
