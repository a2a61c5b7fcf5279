pinwatch_library(cli_safepoints GLOB *.cc LINK cli_html cli_input)
target_link_libraries(cli_parts INTERFACE cli_safepoints)
