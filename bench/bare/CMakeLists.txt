add_executable(bench-bare main.cpp)
galley_strict_warnings(bench-bare)
add_dependencies(benchmarks bench-bare)
