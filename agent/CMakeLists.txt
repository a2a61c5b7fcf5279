pinwatch_library(agent_options GLOB options/*.cc)
pinwatch_library(agent_record GLOB record/*.cc)
pinwatch_library(agent_diagnosis GLOB diagnosis/*.cc LINK agent_record)
pinwatch_library(agent_jvm GLOB jvm/*.cc LINK agent_diagnosis jdk_headers ${CMAKE_DL_LIBS})
pinwatch_library(agent_hooks GLOB hooks/*.cc hooks/trampoline_${CMAKE_SYSTEM_PROCESSOR}.S
  LINK agent_jvm)
pinwatch_library(agent_log GLOB log/*.cc LINK agent_options agent_record)
pinwatch_library(agent_watch GLOB watch/*.cc LINK agent_hooks agent_log)

set(bridge_class ${CMAKE_CURRENT_BINARY_DIR}/classes/pinwatch/agent/Bridge.class)
add_custom_command(
  OUTPUT ${bridge_class}
  COMMAND ${BUILD_JDK}/bin/javac --release 21 -Xlint:all -Werror -d classes
          ${CMAKE_CURRENT_SOURCE_DIR}/Bridge.java
  DEPENDS Bridge.java
  VERBATIM)
pinwatch_embed(kBridgeClass ${bridge_class} ${CMAKE_CURRENT_BINARY_DIR}/bridge_class.h)

add_library(pinwatch_agent MODULE agent.cc bridge.cc entry_points.cc bridge_class.h)
target_link_libraries(pinwatch_agent PRIVATE agent_watch)
set_target_properties(pinwatch_agent PROPERTIES
  OUTPUT_NAME pinwatch LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# nodelete: the JVM closes the library after a failed attach, while hooks may still lead into it.
target_link_options(pinwatch_agent PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--gc-sections,--as-needed
  LINKER:-z,nodelete,-z,defs,-z,now)
