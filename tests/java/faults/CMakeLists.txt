add_library(faultlib SHARED faultlib.cc)
target_link_libraries(faultlib PRIVATE jdk_headers)
target_compile_options(faultlib PRIVATE -Wall -Wextra -Werror)

pinwatch_java(fault_classes GLOB faults/*.java OUTPUT ${PROJECT_BINARY_DIR}/test-classes
  FLAGS -cp ${program_classpath} DEPENDS pinlib_classes task_classes)
