pinwatch_java(hang_classes GLOB hangs/*.java OUTPUT ${PROJECT_BINARY_DIR}/test-classes
  FLAGS -cp ${PROJECT_BINARY_DIR}/classes DEPENDS pinlib_classes)
