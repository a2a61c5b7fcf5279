# Abseil is built from source: distributions' static archives are not position-independent, and the
# agent must not depend on their shared libraries.
set(PINWATCH_ABSEIL_SOURCE "" CACHE PATH "abseil-cpp's source; by default apt's source package")

if(NOT PINWATCH_ABSEIL_SOURCE)
  execute_process(
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/lib/abseil-source.sh
    OUTPUT_VARIABLE PINWATCH_ABSEIL_SOURCE OUTPUT_STRIP_TRAILING_WHITESPACE
    RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Unpack abseil-cpp (2022 or later) and pass -DPINWATCH_ABSEIL_SOURCE=DIR.")
  endif()
endif()

set(ABSL_PROPAGATE_CXX_STD ON)
add_subdirectory(${PINWATCH_ABSEIL_SOURCE} abseil EXCLUDE_FROM_ALL)
