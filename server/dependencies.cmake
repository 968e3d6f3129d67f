# Every library comes from the system. `./dev` lists the Debian packages.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Protobuf REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(glm REQUIRED)
find_package(tl-expected REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(nats REQUIRED IMPORTED_TARGET libnats)
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
find_package(Bullet REQUIRED)
find_library(TINYGLTF_LIBRARY tinygltf REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(WSLAY_LIBRARY wslay REQUIRED)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)

add_library(bullet INTERFACE)
target_include_directories(bullet SYSTEM INTERFACE ${BULLET_INCLUDE_DIRS})
target_link_libraries(bullet INTERFACE ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})

# Asio's non-template half is compiled once, here, and not in every file that uses it.
file(CONFIGURE OUTPUT asio_impl.cpp CONTENT "#include <asio/impl/src.hpp>\n")
add_library(asio STATIC ${CMAKE_CURRENT_BINARY_DIR}/asio_impl.cpp)
target_include_directories(asio SYSTEM PUBLIC ${ASIO_INCLUDE_DIR})
target_compile_definitions(asio PUBLIC ASIO_SEPARATE_COMPILATION ASIO_NO_DEPRECATED)
# Asio 1.22 does not recognise Clang's standard coroutines. clang-tidy reads g++'s commands too.
target_compile_definitions(asio PUBLIC ASIO_HAS_CO_AWAIT=1 ASIO_HAS_STD_COROUTINE=1)
# It would otherwise choose its allocator by whether a standard header came before its own, and one
# file would `delete` what another had from `aligned_alloc`.
target_compile_definitions(asio PUBLIC ASIO_HAS_STD_ALIGNED_ALLOC=1)
target_link_libraries(asio PUBLIC Threads::Threads)
