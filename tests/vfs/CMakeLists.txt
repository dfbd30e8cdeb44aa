galley_test(vfs LIBRARIES galley_vfs galley_platform)
