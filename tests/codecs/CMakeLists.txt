galley_test(codecs LIBRARIES galley_codecs)
