# Every fuzzer is in one program, so that there is one link. It needs clang's libFuzzer; other
# builds declare it only so that clang-tidy reads it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# It takes one file of `cli` and not the layer, which would add minutes to an optimised build.
set(token_reader ${PROJECT_SOURCE_DIR}/server/cli/serving/token_file.cpp)
set_source_files_properties(${token_reader} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(camrig_fuzz ${sources} ${token_reader})
target_include_directories(camrig_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(camrig_fuzz PRIVATE CAMRIG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(camrig_fuzz PRIVATE camrig_bridges camrig_files camrig_net camrig_playback
                      PkgConfig::zstd)
target_link_options(camrig_fuzz PRIVATE -fsanitize=fuzzer)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  # Progress is new code reached in camrig, and not in the checks.
  target_compile_options(camrig_fuzz PRIVATE -O0 -fno-sanitize=fuzzer-no-link)
  if(CMAKE_CXX_FLAGS_DEBUG MATCHES "fuzzer-no-link")
    set_source_files_properties(${token_reader} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  endif()
else()
  set_target_properties(camrig_fuzz PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
