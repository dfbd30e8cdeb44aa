galley_layer(geometry)
