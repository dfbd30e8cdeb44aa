galley_layer(worker USES steps platform)
