pinwatch_test(package_test LABEL jvm GLOB *.cc DEPENDS pinwatch pinwatch_agent pinlib case_classes)
target_compile_definitions(package_test PRIVATE CPACK="${CMAKE_CPACK_COMMAND}")
