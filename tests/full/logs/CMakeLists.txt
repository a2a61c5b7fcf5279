pinwatch_test(logs_full_tests LABEL full GLOB *.cc LINK logs_test_support agent_options
  DEPENDS pinwatch pinwatch_agent pinlib case_classes hang_classes)
