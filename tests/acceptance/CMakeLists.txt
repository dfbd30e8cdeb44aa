# These run the program as a user would. The slow ones, which need the corpus, run under `./dev test --full`.
find_program(GALLEY_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with Pillow, NumPy and jsonschema")

galley_program(load-all load_all.cpp galley::runtime)

set(isolated ${PROJECT_SOURCE_DIR}/tools/isolated.sh)

# Any further arguments are a command that runs the test.
function(galley_acceptance name label)
  add_test(NAME acceptance.${name} COMMAND ${ARGN} ${GALLEY_PYTHON} -B -m unittest --verbose test_${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment GALLEY=$<TARGET_FILE:galley> GALLEY_CORPUS=${GALLEY_CORPUS}
    NODE_PATH=${PROJECT_SOURCE_DIR}/build/node/node_modules)
  set_tests_properties(acceptance.${name} PROPERTIES LABELS ${label} ENVIRONMENT "${environment}"
    SKIP_REGULAR_EXPRESSION "Ran 0 tests[^\n]*\n+OK")
endfunction()

galley_acceptance(audio acceptance)
galley_acceptance(cache acceptance ${isolated})
galley_acceptance(clips acceptance)
galley_acceptance(cook acceptance)
galley_acceptance(install acceptance)
galley_acceptance(levels acceptance)
galley_acceptance(materials acceptance)
galley_acceptance(outside_commands acceptance)
galley_acceptance(paks acceptance)
galley_acceptance(runtime acceptance)
galley_acceptance(schemas acceptance)
galley_acceptance(shaders acceptance)
galley_acceptance(survival acceptance)
galley_acceptance(texture_kinds acceptance)
galley_acceptance(textures acceptance)
galley_acceptance(trace acceptance)
galley_acceptance(upkeep acceptance)
galley_acceptance(watch acceptance)
galley_acceptance(working_files acceptance)
galley_acceptance(zip acceptance)
galley_acceptance(blender slow)
galley_acceptance(cluster slow ${isolated})
galley_acceptance(game slow)
galley_acceptance(gltf slow)
galley_acceptance(meshes slow)
galley_acceptance(model_sources slow)
galley_acceptance(packages slow)
if(GALLEY_VULKAN)
  galley_acceptance(viewer acceptance)
  galley_acceptance(viewer_in_full slow)
endif()
