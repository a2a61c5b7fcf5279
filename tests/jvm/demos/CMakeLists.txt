pinwatch_test(demos_test LABEL jvm GLOB *.cc LINK test_live_jvm DEPENDS pinwatch_agent pinlib demos)
