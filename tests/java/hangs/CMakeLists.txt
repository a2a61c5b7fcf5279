pinwatch_java(hang_classes GLOB hangs/*.java OUTPUT ${PROJECT_BINARY_DIR}/test-classes
  FLAGS -cp ${program_classpath} DEPENDS pinlib_classes task_classes)
