find_package(CLI11 REQUIRED)
include(Simdjson)

pinwatch_library(cli_core GLOB agent_library.cc command.cc LINK agent_options agent_record)
target_link_libraries(cli_core PRIVATE CLI11::CLI11)

# Each folder of readers and renderers is a library that adds itself to cli_parts.
add_library(cli_parts INTERFACE)
target_link_libraries(cli_parts INTERFACE cli_core)
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

file(GLOB commands CONFIGURE_DEPENDS commands/*.cc)
add_executable(pinwatch main.cc ${commands})
target_link_libraries(pinwatch PRIVATE cli_parts)
target_link_options(pinwatch PRIVATE LINKER:--gc-sections)
