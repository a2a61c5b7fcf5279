pinwatch_library(cli_check GLOB *.cc LINK cli_digest cli_html)
target_link_libraries(cli_parts INTERFACE cli_check)
