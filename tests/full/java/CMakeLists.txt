pinwatch_test(maven_test LABEL full GLOB *.cc DEPENDS pinwatch_agent)
