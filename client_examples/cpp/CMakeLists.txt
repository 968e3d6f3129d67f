cmake_minimum_required(VERSION 3.20)
project(camrig_example LANGUAGES CXX)

find_package(camrig 0.1 REQUIRED)

add_executable(follow follow.cpp)
target_link_libraries(follow PRIVATE camrig::client)
