galley_layer(geometry HOT)
