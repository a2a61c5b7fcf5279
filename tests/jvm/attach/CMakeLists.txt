pinwatch_library(test_live_jvm GLOB live_jvm.cc LINK test_support)

pinwatch_test(attach_test LABEL jvm GLOB *_test.cc LINK test_live_jvm
  DEPENDS pinwatch pinwatch_agent pinlib hang_classes fault_classes)
