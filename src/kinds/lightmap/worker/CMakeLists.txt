galley_layer(kinds/lightmap/worker HOT USES codecs geometry kinds/lightmap LIBRARIES embree)
