galley_layer(platform NO_EXCEPTIONS)
