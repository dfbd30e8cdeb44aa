find_package(embree REQUIRED)

galley_layer(worker/lightmap HOT USES codecs geometry kinds/bake LIBRARIES embree)
