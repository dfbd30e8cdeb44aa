galley_layer(kinds/collision USES steps geometry)
