galley_test(formats LIBRARIES galley::audio galley_formats astcenc::astcenc)
