# tests/e2e/installation.py builds this against an installation, as a game would be built.
cmake_minimum_required(VERSION 3.25)
project(camrig_client_driver LANGUAGES CXX)

# The installed headers must be clean under a strict game's flags.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -fno-exceptions -fno-rtti)

find_package(camrig REQUIRED)
add_subdirectory(../../client_examples/cpp example)

# A game's code is often a plug-in.
add_library(commands SHARED commands.cpp)
target_link_libraries(commands PRIVATE camrig::client)
add_executable(driver main.cpp)
target_link_libraries(driver PRIVATE commands)
