galley_layer(kinds/bake USES steps formats geometry kinds/collision kinds/level kinds/mesh LIBRARIES fmt::fmt)
