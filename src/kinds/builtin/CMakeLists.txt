# Writes a header that declares one function for each of the kinds, and lists those functions in an array.
# In <function>, % stands for the kind's name in PascalCase.
function(galley_list_functions header kinds result function array)
  foreach(kind IN LISTS kinds)
    set(name "")
    string(REPLACE "_" ";" words ${kind})
    foreach(word IN LISTS words)
      string(SUBSTRING ${word} 0 1 initial)
      string(SUBSTRING ${word} 1 -1 rest)
      string(TOUPPER ${initial} initial)
      string(APPEND name ${initial}${rest})
    endforeach()
    string(REPLACE "%" ${name} name ${function})
    string(APPEND declarations "${result} ${name}();\n")
    string(APPEND items "    ${name},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${header} @ONLY CONTENT [[
#pragma once

#include <array>

#include "galley/module.h"

namespace galley {

@declarations@
inline constexpr std::array @array@ = {
@items@};

}  // namespace galley
]])
endfunction()

get_property(kinds GLOBAL PROPERTY GALLEY_KINDS)
galley_list_functions(builtin_modules.h "${kinds}" Module Make%Module kModuleMakers)
list(TRANSFORM kinds PREPEND kinds/)
galley_layer(kinds/builtin AS kinds USES worker ${kinds})
target_include_directories(galley_kinds_builtin SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

get_property(kinds GLOBAL PROPERTY GALLEY_KINDS_WITH_WORKERS)
galley_list_functions(builtin_tasks.h "${kinds}" std::vector<WorkerTask> %WorkerTasks kWorkerTaskLists)
list(TRANSFORM kinds REPLACE "(.+)" "galley_kinds_\\1_worker")
# The libraries are linked whole, because one may define a function that only a shared library calls.
galley_program(galley-worker main.cpp "$<LINK_LIBRARY:WHOLE_ARCHIVE,${kinds}>" galley_worker)
target_include_directories(galley-worker SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
