pinwatch_test(shop_test LABEL full GLOB *.cc DEPENDS pinwatch pinwatch_agent)
