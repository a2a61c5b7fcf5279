pinwatch_java(safepoint_classes GLOB ${PROJECT_SOURCE_DIR}/tests/java/safepoints/*.java
  OUTPUT ${PROJECT_BINARY_DIR}/test-classes RELEASE 17)
pinwatch_test(safepoints_test LABEL jvm GLOB *.cc
  DEPENDS pinwatch pinwatch_agent pinlib case_classes safepoint_classes)
