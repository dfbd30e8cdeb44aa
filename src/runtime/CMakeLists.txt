galley_layer(runtime AS runtime NO_EXCEPTIONS USES platform formats)
