pinwatch_library(cli_digest GLOB *.cc LINK cli_records)
target_link_libraries(cli_parts INTERFACE cli_digest)
