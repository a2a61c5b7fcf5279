add_executable(trampoline_exercise exercise.cc
  ${PROJECT_SOURCE_DIR}/agent/hooks/trampoline_${CMAKE_SYSTEM_PROCESSOR}.S)
target_link_libraries(trampoline_exercise PRIVATE pinwatch_options jdk_headers)

pinwatch_test(trampoline_tests LABEL full GLOB *_test.cc DEPENDS trampoline_exercise)
target_compile_definitions(trampoline_tests PRIVATE ABSEIL_SOURCE="${PINWATCH_ABSEIL_SOURCE}")
