add_library(pinlib SHARED pinlib.cc)
target_link_libraries(pinlib PRIVATE jdk_headers)
target_compile_options(pinlib PRIVATE -Wall -Wextra -Werror)

pinwatch_java(pinlib_classes GLOB *.java OUTPUT ${PROJECT_BINARY_DIR}/classes)
add_dependencies(pinlib pinlib_classes)
