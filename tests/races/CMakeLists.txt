# Runs the acceptance tests of `watch` and the dashboard under ThreadSanitizer.

# Every configuration has this target, because lint checks only the files that some target builds.
galley_program(racy-program racy_program.cpp Threads::Threads)
if(NOT GALLEY_SANITIZERS STREQUAL "thread")
  set_target_properties(racy-program PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

# Only the galley process has threads that share state, and galley-worker takes minutes to compile. So these tests get
# a galley of their own, made like the real one but with no dependency on this build's worker. It stands in a folder
# that is laid out like an installation, beside a link to the worker of an ordinary build.
set(GALLEY_PLAIN_WORKER ${PROJECT_SOURCE_DIR}/build/test/bin/galley-worker CACHE FILEPATH
  "A galley-worker without ThreadSanitizer, from the same sources")

get_target_property(folder galley SOURCE_DIR)
get_target_property(sources galley SOURCES)
get_target_property(libraries galley LINK_LIBRARIES)
list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/$]")
galley_program(galley-under-tsan "${sources}" ${libraries})
set_target_properties(galley-under-tsan PROPERTIES
  OUTPUT_NAME galley RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
add_dependencies(galley-under-tsan galley-http)
add_dependencies(threaded_tests galley-under-tsan)

# No other sanitizer's build has these layers. With the same unity batches as the preset "test", a clash between private
# names shows there first, in the quick loop.
set_target_properties(galley_cli galley_dashboard galley_reports PROPERTIES UNITY_BUILD_BATCH_SIZE 8)

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
file(CREATE_LINK ${GALLEY_PLAIN_WORKER} ${CMAKE_CURRENT_BINARY_DIR}/bin/galley-worker SYMBOLIC)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/lib ${CMAKE_CURRENT_BINARY_DIR}/lib SYMBOLIC)

foreach(name watch dashboard)
  add_test(NAME races.${name}
    COMMAND ${PROJECT_SOURCE_DIR}/tools/isolated.sh ${CMAKE_CURRENT_SOURCE_DIR}/fail_on_race.sh
      ${GALLEY_PYTHON} -B -m unittest --verbose test_${name}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/acceptance)
  set_tests_properties(races.${name} PROPERTIES LABELS acceptance-threaded
    ENVIRONMENT "GALLEY=$<TARGET_FILE:galley-under-tsan>;GALLEY_CORPUS=${GALLEY_CORPUS}")
endforeach()

# Shows that a race does fail a test, even in a process whose output and exit code nobody looks at.
add_dependencies(threaded_tests racy-program)
add_test(NAME races.a_race_fails_the_test
  COMMAND sh -c "\"$0\" sh -c '\"$0\" 2>/dev/null; true' \"$1\"; echo exit code $?"
    ${CMAKE_CURRENT_SOURCE_DIR}/fail_on_race.sh $<TARGET_FILE:racy-program>)
set_tests_properties(races.a_race_fails_the_test PROPERTIES LABELS acceptance-threaded
  PASS_REGULAR_EXPRESSION "ThreadSanitizer: data race.*exit code 1")
