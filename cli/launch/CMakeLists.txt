pinwatch_library(cli_launch GLOB *.cc LINK cli_core cli_input)
target_link_libraries(cli_parts INTERFACE cli_launch)
