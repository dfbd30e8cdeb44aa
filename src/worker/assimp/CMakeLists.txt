find_package(assimp REQUIRED)

galley_layer(worker/assimp
  USES geometry steps kinds/mesh
  LIBRARIES assimp::assimp fmt::fmt PkgConfig::deflate)
