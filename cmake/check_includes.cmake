# Run in a layer's folder. Fails if a file there includes, in quotes, anything outside the folders in ALLOWED.

string(REPLACE "," "|" pattern ${ALLOWED})
file(GLOB_RECURSE files *.h *.cpp)
file(GLOB_RECURSE worker_files worker/*)  # A kind's worker/ is a layer of its own.
list(REMOVE_ITEM files "" ${worker_files})
foreach(file IN LISTS files)
  file(STRINGS ${file} includes REGEX "^#include \"")
  list(FILTER includes EXCLUDE REGEX "^#include \"(${pattern})/")
  if(includes)
    message(FATAL_ERROR "${file} may include only from ${ALLOWED}, but has: ${includes}")
  endif()
endforeach()
file(TOUCH ${STAMP})
