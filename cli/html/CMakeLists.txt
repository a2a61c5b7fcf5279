find_file(PINWATCH_D3 d3.min.js PATHS /usr/share/nodejs/d3/dist NO_CMAKE_FIND_ROOT_PATH REQUIRED
  DOC "d3.min.js of D3 version 5, as in Debian's node-d3")

pinwatch_library(cli_html GLOB *.cc LINK agent_record)
target_link_libraries(cli_parts INTERFACE cli_html)

function(embed_asset name input)
  cmake_path(GET input FILENAME file)
  cmake_path(ABSOLUTE_PATH input)
  pinwatch_embed(${name} ${input} ${CMAKE_CURRENT_BINARY_DIR}/${file}.h)
  target_sources(cli_html PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${file}.h)
endfunction()

embed_asset(kD3Script ${PINWATCH_D3})
embed_asset(kPageStyle assets/page.css)
embed_asset(kPageScript assets/page.js)
embed_asset(kTimelineScript assets/timeline.js)
embed_asset(kFlameScript assets/flame.js)
embed_asset(kChainScript assets/chain.js)
