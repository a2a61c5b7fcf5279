include_guard()

# Sets VARIABLE, unless the user has, to the folder of apt's source package NAME. Distributions ship
# some libraries in shared form only, and the command line has to run where they are not installed.
function(pinwatch_source_package variable name)
  set(${variable} "" CACHE PATH "${name}'s source; by default apt's source package")
  if(NOT ${variable})
    execute_process(
      COMMAND ${PROJECT_SOURCE_DIR}/scripts/lib/package-source.sh ${name}
      OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE
      RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR "Unpack ${name} and pass -D${variable}=DIR.")
    endif()
    set(${variable} ${folder} PARENT_SCOPE)
  endif()
endfunction()
