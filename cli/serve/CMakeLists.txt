include(SourcePackage)
pinwatch_source_package(PINWATCH_HTTPLIB_SOURCE cpp-httplib)
find_package(Threads REQUIRED)

pinwatch_library(cli_serve GLOB *.cc LINK cli_records Threads::Threads)
target_include_directories(cli_serve SYSTEM PRIVATE ${PINWATCH_HTTPLIB_SOURCE})
target_link_libraries(cli_parts INTERFACE cli_serve)
