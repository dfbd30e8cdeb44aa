galley_test(platform LIBRARIES galley_platform)
