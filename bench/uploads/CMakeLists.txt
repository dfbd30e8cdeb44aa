galley_program(bench-uploads main.cpp galley_view_gpu fmt::fmt)
add_dependencies(benchmarks bench-uploads)
