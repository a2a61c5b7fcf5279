pinwatch_test(logs_jvm_tests LABEL jvm GLOB *.cc LINK logs_test_support
  DEPENDS pinwatch pinwatch_agent pinlib case_classes)
