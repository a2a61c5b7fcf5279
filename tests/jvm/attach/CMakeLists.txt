pinwatch_library(test_live_jvm GLOB live_jvm.cc LINK test_support)
