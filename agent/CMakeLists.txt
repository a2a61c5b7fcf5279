pinwatch_library(agent_options GLOB options/*.cc)
pinwatch_library(agent_record GLOB record/*.cc)
