# Sets JDK21_HOME, JDK24_HOME and JDK25_HOME to the JDKs at hand, and BUILD_JDK to the oldest of
# them, whose headers and javac build everything.
foreach(release 25 24 21)
  execute_process(
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/lib/jdk-home.sh ${release}
    OUTPUT_VARIABLE JDK${release}_HOME OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(JDK${release}_HOME)
    set(BUILD_JDK ${JDK${release}_HOME})
  endif()
endforeach()
if(NOT BUILD_JDK)
  message(FATAL_ERROR "No JDK 21, 24 or 25 found. Set JDK21_HOME, JDK24_HOME or JDK25_HOME.")
endif()

add_library(jdk_headers INTERFACE)
target_include_directories(jdk_headers SYSTEM INTERFACE
  ${BUILD_JDK}/include ${BUILD_JDK}/include/linux)

# Compiles the Java sources that match GLOB into OUTPUT, for JDK 21 unless RELEASE says otherwise.
function(pinwatch_java target)
  cmake_parse_arguments(ARG "" "OUTPUT;RELEASE;JDK" "GLOB;FLAGS;DEPENDS" ${ARGN})
  if(NOT ARG_RELEASE)
    set(ARG_RELEASE 21)
  endif()
  if(NOT ARG_JDK)
    set(ARG_JDK ${BUILD_JDK})
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARG_GLOB})
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}.stamp)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${ARG_JDK}/bin/javac --release ${ARG_RELEASE} -g -encoding UTF-8 -Xlint:all -Werror
            ${ARG_FLAGS} -d ${ARG_OUTPUT} ${sources}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${sources} ${ARG_DEPENDS}
    COMMENT "Compiling Java for ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${stamp})
endfunction()
