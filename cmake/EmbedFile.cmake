# The script behind pinwatch_embed().
file(READ ${INPUT} hex HEX)
string(LENGTH "${hex}" digits)
math(EXPR size "${digits} / 2")
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
file(WRITE ${HEADER} "#pragma once\n#include <string_view>\nnamespace pinwatch {\n"
  "inline constexpr std::string_view ${NAME}{\"${escaped}\", ${size}};  // NOLINT\n}\n")
