pinwatch_test(hangs_test LABEL jvm GLOB *.cc LINK test_live_jvm
  DEPENDS pinwatch pinwatch_agent pinlib hang_classes)
