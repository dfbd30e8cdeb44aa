galley_layer(kinds/skeleton USES steps formats geometry)
