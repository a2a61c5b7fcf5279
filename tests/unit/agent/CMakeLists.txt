pinwatch_test(agent_unit_tests LABEL unit GLOB *.cc LINK agent_watch)
