# What `cmake --install` and CPack deliver.
install(TARGETS pinwatch_agent LIBRARY DESTINATION lib)
install(FILES LICENSE README.md DESTINATION .)
install(DIRECTORY docs monitoring output DESTINATION .)

# The terms of what is linked in. Only systems that keep them where Debian does can supply them all.
function(install_licence name path)
  file(REAL_PATH ${path} resolved)
  install(FILES ${resolved} DESTINATION licenses RENAME ${name}.txt OPTIONAL)
endfunction()

install_licence(abseil ${PINWATCH_ABSEIL_SOURCE}/LICENSE)
install_licence(nlohmann-json /usr/share/doc/nlohmann-json3-dev/copyright)
install_licence(gcc-runtime /usr/share/doc/libstdc++6/copyright)
set(binaries lib/libpinwatch.so)

if(PINWATCH_CLI)
  include(SourcePackage)
  pinwatch_source_package(PINWATCH_HTTPLIB_SOURCE cpp-httplib)
  pinwatch_source_package(PINWATCH_SIMDJSON_SOURCE simdjson)
  install(TARGETS pinwatch RUNTIME DESTINATION bin)
  list(APPEND binaries bin/pinwatch)
  install_licence(cli11 /usr/share/doc/libcli11-dev/copyright)
  install_licence(cpp-httplib ${PINWATCH_HTTPLIB_SOURCE}/LICENSE)
  install_licence(d3 /usr/share/doc/node-d3/copyright)
  install_licence(simdjson ${PINWATCH_SIMDJSON_SOURCE}/LICENSE)
  install_licence(zlib /usr/share/doc/zlib1g-dev/copyright)
endif()

# conda-forge's compiler writes its own folder into whatever it links.
foreach(binary ${binaries})
  install(CODE "file(RPATH_REMOVE FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${binary}\")")
endforeach()

string(REPLACE x86_64 x64 architecture ${CMAKE_SYSTEM_PROCESSOR})
string(REPLACE aarch64 arm64 architecture ${architecture})
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME pinwatch-${PROJECT_VERSION}-linux-${architecture})
set(CPACK_STRIP_FILES ON)
include(CPack)
