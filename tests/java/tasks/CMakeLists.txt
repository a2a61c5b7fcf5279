pinwatch_java(task_classes GLOB tasks/*.java OUTPUT ${PROJECT_BINARY_DIR}/test-classes)
