pinwatch_library(cli_records GLOB *.cc LINK agent_options agent_record cli_input)
target_link_libraries(cli_records PRIVATE simdjson::simdjson)
target_link_libraries(cli_parts INTERFACE cli_records)
