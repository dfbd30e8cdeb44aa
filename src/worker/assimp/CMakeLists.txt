find_package(assimp REQUIRED)

galley_layer(worker/assimp
  USES geometry steps kinds/animation kinds/material kinds/mesh kinds/skeleton
  LIBRARIES assimp::assimp fmt::fmt PkgConfig::deflate)
