# Each folder is one layer and one target. A layer may include the layers that it USES, and theirs.
# tests/layers checks the includes against this list.
function(camrig_layer name)
  cmake_parse_arguments(layer "" "" "USES;PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.h)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(camrig_${name} STATIC ${sources})
  set_target_properties(camrig_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(camrig_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  list(TRANSFORM layer_USES PREPEND camrig_)
  target_link_libraries(camrig_${name} PUBLIC ${layer_USES} ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
endfunction()

camrig_layer(base PUBLIC fmt::fmt tl::expected)
camrig_layer(math USES base PUBLIC glm::glm PRIVATE PkgConfig::sleef)
camrig_layer(params USES math)
camrig_layer(world USES math PRIVATE bullet)
camrig_layer(camera USES world params)
camrig_layer(movers USES world params)
camrig_layer(room USES camera movers)
camrig_layer(wire USES room PUBLIC camrig_proto PRIVATE OpenSSL::Crypto)
camrig_layer(files USES room PRIVATE tomlplusplus::tomlplusplus ${CSV_LIBRARY}
             nlohmann_json::nlohmann_json OpenSSL::Crypto ${TINYGLTF_LIBRARY})
camrig_layer(report USES files PRIVATE nlohmann_json::nlohmann_json)
camrig_layer(replay USES wire PRIVATE PkgConfig::zstd ZLIB::ZLIB spdlog::spdlog Threads::Threads)
camrig_layer(takes USES report replay)
camrig_layer(tls USES base PRIVATE OpenSSL::SSL)
camrig_layer(service USES wire PRIVATE spdlog::spdlog OpenSSL::Crypto)
camrig_layer(playback USES service replay PRIVATE spdlog::spdlog)
camrig_layer(net USES service tls PRIVATE asio spdlog::spdlog OpenSSL::Crypto ${WSLAY_LIBRARY}
             ${HTTP_PARSER_LIBRARY})
camrig_layer(bridges USES service files PRIVATE spdlog::spdlog PkgConfig::nats OpenSSL::Crypto
             Threads::Threads asio nlohmann_json::nlohmann_json ${HTTP_PARSER_LIBRARY})
camrig_layer(client USES wire tls PRIVATE asio)
camrig_layer(cli USES takes playback bridges net client PUBLIC CLI11::CLI11 spdlog::spdlog)

# g++ 12 raises this falsely on the frame of an Asio coroutine.
target_compile_options(camrig_net PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)

set_source_files_properties(base/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS CAMRIG_VERSION="${PROJECT_VERSION}")

# A log names the source that decides what a room does, so that another build's is told from a fault.
file(GLOB_RECURSE room_sources CONFIGURE_DEPENDS base/limits.h math/* params/* world/* camera/*
     movers/* room/* wire/*)
list(FILTER room_sources INCLUDE REGEX "\\.(cpp|h)$")
set(digest_script ${CMAKE_CURRENT_SOURCE_DIR}/replay/build_digest.cmake)
add_custom_command(OUTPUT build_digest.cpp DEPENDS ${room_sources} ${digest_script} VERBATIM
                   COMMAND ${CMAKE_COMMAND} "-DSOURCES=${room_sources}" -DOUTPUT=build_digest.cpp
                           -P ${digest_script})
target_sources(camrig_replay PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_digest.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/build_digest.cpp PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(camrig cli/main.cpp)
target_link_libraries(camrig PRIVATE camrig_cli)
set_target_properties(camrig PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(install.cmake)
