galley_layer(worker/host USES steps platform)
