add_library(signatures MODULE natives/signatures.cc)
target_link_libraries(signatures PRIVATE jdk_headers)
target_compile_options(signatures PRIVATE -Wall -Wextra -Werror)

pinwatch_test(pin_tests LABEL jvm GLOB *.cc DEPENDS pinwatch_agent pinlib case_classes signatures)
