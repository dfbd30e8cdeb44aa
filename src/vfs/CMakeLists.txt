galley_layer(vfs NO_EXCEPTIONS USES platform)
