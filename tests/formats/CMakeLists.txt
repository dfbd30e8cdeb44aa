galley_test(formats LIBRARIES galley_formats)
