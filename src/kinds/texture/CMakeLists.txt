galley_layer(kinds/texture USES steps formats LIBRARIES fmt::fmt)
