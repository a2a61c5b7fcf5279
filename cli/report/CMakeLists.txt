pinwatch_library(cli_report GLOB *.cc LINK cli_compare cli_core cli_digest cli_html cli_safepoints)
target_link_libraries(cli_parts INTERFACE cli_report)
