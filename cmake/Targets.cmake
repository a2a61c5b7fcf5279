# What every target of ours is compiled with.
add_library(pinwatch_options INTERFACE)
target_include_directories(pinwatch_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_include_directories(pinwatch_options SYSTEM INTERFACE ${PINWATCH_ABSEIL_SOURCE})
target_compile_definitions(pinwatch_options INTERFACE PINWATCH_VERSION="${PROJECT_VERSION}")
target_compile_options(pinwatch_options INTERFACE
  -Wall -Wextra -Werror -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:Clang>:-Wthread-safety>
  # GCC 15 has a #warning about a header that abseil includes.
  $<$<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,15>>:-Wno-cpp>
  # GCC 12 reports overlaps that cannot happen in std::string's own operators.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
target_link_libraries(pinwatch_options INTERFACE
  absl::cleanup absl::flat_hash_map absl::flat_hash_set absl::function_ref absl::span absl::status
  absl::statusor absl::str_format absl::strings absl::synchronization absl::time
  nlohmann_json::nlohmann_json)

# A static library of the sources that match GLOB.
function(pinwatch_library target)
  cmake_parse_arguments(ARG "" "" "GLOB;LINK" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${ARG_GLOB})
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC pinwatch_options ${ARG_LINK})
endfunction()

# Writes HEADER, which holds the bytes of INPUT as `pinwatch::NAME`, a std::string_view.
function(pinwatch_embed name input header)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${input} -DHEADER=${header}
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFile.cmake
    DEPENDS ${input} ${PROJECT_SOURCE_DIR}/cmake/EmbedFile.cmake
    VERBATIM)
endfunction()
