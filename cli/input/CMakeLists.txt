find_package(ZLIB REQUIRED)

pinwatch_library(cli_input GLOB *.cc LINK agent_record ZLIB::ZLIB)
target_link_libraries(cli_parts INTERFACE cli_input)
