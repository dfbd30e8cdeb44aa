galley_layer(kinds/texture/worker USES kinds/texture LIBRARIES OpenEXR::OpenEXR fmt::fmt)
