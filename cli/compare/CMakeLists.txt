pinwatch_library(cli_compare GLOB *.cc LINK cli_digest)
target_link_libraries(cli_parts INTERFACE cli_compare)
