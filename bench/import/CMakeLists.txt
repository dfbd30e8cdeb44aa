galley_program(bench-import main.cpp galley_kinds_mesh galley_platform fmt::fmt)
add_dependencies(benchmarks bench-import)
