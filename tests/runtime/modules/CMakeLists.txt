# Builds of one gameplay module. The one with a step of zero refuses to start.
add_custom_target(test_modules)
foreach(step 0 1 10)
  add_library(counter_${step} MODULE counter.cpp)
  target_include_directories(counter_${step} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(counter_${step} PRIVATE GALLEY_STEP=${step})
  set_target_properties(counter_${step} PROPERTIES PREFIX "" SUFFIX ".module")
  add_dependencies(test_modules counter_${step})
endforeach()
