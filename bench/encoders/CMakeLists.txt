galley_program(bench-encoders "main.cpp;samples.cpp"
  galley_kinds_texture galley_codecs galley_steps fmt::fmt nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
add_dependencies(benchmarks bench-encoders)
