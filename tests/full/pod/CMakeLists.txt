pinwatch_java(stuck_classes GLOB ${PROJECT_SOURCE_DIR}/tests/java/stuck/*.java
  OUTPUT ${PROJECT_BINARY_DIR}/test-classes)
pinwatch_test(pod_test LABEL full GLOB *.cc DEPENDS pinwatch pinwatch_agent stuck_classes)
