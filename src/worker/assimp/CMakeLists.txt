find_package(assimp REQUIRED)

galley_layer(worker/assimp USES kinds/mesh kinds/material LIBRARIES assimp::assimp fmt::fmt)
