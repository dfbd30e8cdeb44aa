galley_layer(outputs USES platform)
