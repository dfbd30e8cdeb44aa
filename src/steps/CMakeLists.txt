galley_layer(steps LIBRARIES fmt::fmt)
