# The command line's one copy of simdjson. Linked beside a system's copy, it would crash.
include(SourcePackage)
pinwatch_source_package(PINWATCH_SIMDJSON_SOURCE simdjson)
add_library(simdjson STATIC EXCLUDE_FROM_ALL ${PINWATCH_SIMDJSON_SOURCE}/singleheader/simdjson.cpp)
set_target_properties(simdjson PROPERTIES UNITY_BUILD OFF)
target_include_directories(simdjson SYSTEM PUBLIC ${PINWATCH_SIMDJSON_SOURCE}/singleheader)
add_library(simdjson::simdjson ALIAS simdjson)
