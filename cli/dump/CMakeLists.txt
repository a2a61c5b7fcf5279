pinwatch_library(cli_dump GLOB *.cc LINK agent_record cli_input)
target_link_libraries(cli_dump PRIVATE simdjson::simdjson)
target_link_libraries(cli_parts INTERFACE cli_dump)
