galley_layer(kinds/bake USES steps formats geometry kinds/level kinds/mesh LIBRARIES fmt::fmt)
