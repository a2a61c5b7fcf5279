# Abseil is built from source: distributions' static archives are not position-independent, and the
# agent must not depend on their shared libraries. Debian's patches, which this leaves out, also
# make absl::string_view a type of its own.
include(SourcePackage)
pinwatch_source_package(PINWATCH_ABSEIL_SOURCE abseil)

set(ABSL_PROPAGATE_CXX_STD ON)
add_subdirectory(${PINWATCH_ABSEIL_SOURCE} abseil EXCLUDE_FROM_ALL)
