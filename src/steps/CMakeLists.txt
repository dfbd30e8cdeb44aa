find_package(tomlplusplus REQUIRED)

galley_layer(steps LIBRARIES fmt::fmt tomlplusplus::tomlplusplus)
