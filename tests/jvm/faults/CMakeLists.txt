set(needed pinwatch pinwatch_agent pinlib faultlib fault_classes)
pinwatch_test(faults_test LABEL jvm GLOB *_faults_test.cc LINK test_live_jvm DEPENDS ${needed})
pinwatch_test(churn_test LABEL full GLOB churn_test.cc LINK test_live_jvm DEPENDS ${needed})
