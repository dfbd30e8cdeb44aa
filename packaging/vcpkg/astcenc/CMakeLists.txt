# astcenc's own build installs no CMake package. This one gives astcenc::astcenc, for SSE2, as Debian's does.
cmake_minimum_required(VERSION 3.25)
project(astcenc VERSION ${VERSION} LANGUAGES CXX)

file(GLOB files ${SOURCES}/astcenc_*.cpp)
add_library(astcenc STATIC ${files})
target_compile_features(astcenc PRIVATE cxx_std_14)
target_compile_definitions(astcenc PRIVATE ASTCENC_SSE=20 ASTCENC_AVX=0 ASTCENC_NEON=0 ASTCENC_POPCNT=0 ASTCENC_F16C=0)
target_compile_options(astcenc PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/fp:precise,-ffp-contract=off>)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(astcencConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS astcenc EXPORT astcenc INCLUDES DESTINATION include)
install(EXPORT astcenc NAMESPACE astcenc:: FILE astcencConfig.cmake DESTINATION share/astcenc)
install(FILES ${PROJECT_BINARY_DIR}/astcencConfigVersion.cmake DESTINATION share/astcenc)
install(FILES ${SOURCES}/astcenc.h TYPE INCLUDE)
