galley_test(runtime LIBRARIES galley::runtime galley_formats)
