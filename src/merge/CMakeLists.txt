galley_layer(merge USES steps platform LIBRARIES fmt::fmt tomlplusplus::tomlplusplus)
