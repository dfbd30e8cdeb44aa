vcpkg_check_linkage(ONLY_STATIC_LIBRARY)
vcpkg_from_git(OUT_SOURCE_PATH sources URL https://github.com/ARM-software/astc-encoder.git
  REF 0d6c9047c5ad19640e2d60fdb8f11a16675e7938)
vcpkg_cmake_configure(SOURCE_PATH ${CMAKE_CURRENT_LIST_DIR} OPTIONS -DSOURCES=${sources}/Source -DVERSION=${VERSION})
vcpkg_cmake_install()
vcpkg_cmake_config_fixup()
file(REMOVE_RECURSE ${CURRENT_PACKAGES_DIR}/debug/include)
vcpkg_install_copyright(FILE_LIST ${sources}/LICENSE.txt)
