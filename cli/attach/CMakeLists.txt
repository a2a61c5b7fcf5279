pinwatch_library(cli_attach GLOB *.cc LINK cli_core)
target_link_libraries(cli_parts INTERFACE cli_attach)
