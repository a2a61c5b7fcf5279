add_library(floor_agent MODULE floor_agent.cc)
target_link_libraries(floor_agent PRIVATE agent_jvm)
target_compile_options(floor_agent PRIVATE -O2)
target_link_options(floor_agent PRIVATE -static-libstdc++ LINKER:--gc-sections,--as-needed)

pinwatch_java(bench_classes GLOB bench/*.java OUTPUT ${PROJECT_BINARY_DIR}/bench-classes
  FLAGS -cp ${PROJECT_BINARY_DIR}/classes DEPENDS pinlib_classes)
