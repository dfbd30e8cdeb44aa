galley_test(merge LIBRARIES galley_merge galley_steps fmt::fmt tomlplusplus::tomlplusplus)
