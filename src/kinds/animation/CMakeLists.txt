galley_layer(kinds/animation USES steps formats geometry kinds/skeleton)
