find_package(GTest REQUIRED)
include(GoogleTest)

# Optimising tests only makes them slower to build.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)

execute_process(
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/lib/jdk-home.sh 17
  OUTPUT_VARIABLE JDK17_HOME OUTPUT_STRIP_TRAILING_WHITESPACE)
configure_file(support/paths.h.in support/paths.h)
pinwatch_library(test_support GLOB support/*.cc LINK GTest::gtest GTest::gmock)

add_custom_target(unit_tests)
set(program_classpath ${PROJECT_BINARY_DIR}/classes:${PROJECT_BINARY_DIR}/test-classes)

# One executable of the GoogleTest sources that match GLOB. Those labelled "full" run only under
# `scripts/test.sh --full`.
function(pinwatch_test target)
  cmake_parse_arguments(ARG "" "LABEL" "GLOB;LINK;DEPENDS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${ARG_GLOB})
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE test_support GTest::gtest_main ${ARG_LINK})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(ARG_DEPENDS)
    add_dependencies(${target} ${ARG_DEPENDS})
  endif()
  if(ARG_LABEL STREQUAL unit)
    add_dependencies(unit_tests ${target})
  endif()
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES LABELS ${ARG_LABEL} TIMEOUT 600)
endfunction()

file(GLOB_RECURSE suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM suites ${CMAKE_CURRENT_LIST_FILE})
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
