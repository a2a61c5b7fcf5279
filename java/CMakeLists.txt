# Maven builds and tests the libraries; the demos need only Offload's one class.
pinwatch_java(demos GLOB demos/*.java offload/src/main/java/pinwatch/*.java
  OUTPUT ${PROJECT_BINARY_DIR}/classes
  FLAGS -cp ${PROJECT_BINARY_DIR}/classes DEPENDS pinlib_classes)
