set(classes ${PROJECT_BINARY_DIR}/test-classes)
pinwatch_java(case_classes GLOB cases/*.java programs/*.java OUTPUT ${classes}
  FLAGS -cp ${program_classpath} DEPENDS pinlib_classes task_classes)

# FFM is a preview on 21, and a class compiled as a preview loads on that release alone.
if(JDK21_HOME)
  pinwatch_java(ffm_classes_21 GLOB ffm/*.java OUTPUT ${classes}-21 JDK ${JDK21_HOME}
    FLAGS --enable-preview -Xlint:-preview)
endif()
if(JDK25_HOME)
  pinwatch_java(ffm_classes_22 GLOB ffm/*.java OUTPUT ${classes}-22 JDK ${JDK25_HOME} RELEASE 22)
endif()
