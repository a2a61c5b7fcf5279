pinwatch_library(logs_test_support GLOB sample_log.cc served.cc LINK test_support)
pinwatch_test(logs_unit_tests LABEL unit GLOB *_test.cc LINK logs_test_support DEPENDS pinwatch)
