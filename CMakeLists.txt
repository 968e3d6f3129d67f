cmake_minimum_required(VERSION 3.25)
project(camrig VERSION 0.1.0 DESCRIPTION "A camera crew as a network service" LANGUAGES CXX)

option(CAMRIG_TESTS "Build the tests and benchmarks" ON)
option(CAMRIG_DEB "Let cpack make a Debian package" OFF)
option(CAMRIG_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${CAMRIG_WERROR})
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# A fused multiply-add rounds once where a multiply and an add round twice, so a log would verify
# only on the kind of CPU that wrote it.
add_compile_options(-ffp-contract=off -fno-math-errno)

include(server/dependencies.cmake)
add_subdirectory(proto)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 raises these falsely inside std::string, std::optional and std::variant.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
  # g++ takes the sources in a unity file for headers, which must not use file-local types.
  add_compile_options(-Wno-subobject-linkage)
endif()

add_subdirectory(server)

if(CAMRIG_DEB)
  include(packaging/debian.cmake)
endif()

if(CAMRIG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
