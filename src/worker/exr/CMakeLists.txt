find_package(OpenEXR REQUIRED)

galley_layer(worker/exr USES kinds/texture LIBRARIES OpenEXR::OpenEXR fmt::fmt)
