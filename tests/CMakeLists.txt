find_package(GTest REQUIRED)
include(GoogleTest)

# tests/<layer>/*.cpp is one program for each layer.
foreach(layer base math params world camera movers room wire files replay service playback net client)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  add_executable(${layer}_test ${sources})
  target_include_directories(${layer}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${layer}_test PRIVATE CAMRIG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Cameras and movers are tested through a room, the way that they run.
  if(layer MATCHES "^(camera|movers)$")
    target_link_libraries(${layer}_test PRIVATE camrig_room)
  endif()
  target_link_libraries(${layer}_test PRIVATE camrig_${layer} GTest::gmock GTest::gtest_main)
  # Optimising test bodies doubles their build time and buys nothing.
  target_compile_options(${layer}_test PRIVATE -O0)
  gtest_discover_tests(${layer}_test DISCOVERY_MODE PRE_TEST)
endforeach()
target_link_libraries(net_test PRIVATE asio)

# Counting allocations replaces `new` for a whole program, which a sanitizer does too.
add_library(camrig_heap_count OBJECT EXCLUDE_FROM_ALL support/heap_count.cpp)
target_include_directories(camrig_heap_count PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_executable(heap_test heap/steady_tick_test.cpp)
  target_link_libraries(heap_test PRIVATE camrig_room camrig_heap_count GTest::gmock GTest::gtest_main)
  target_compile_options(heap_test PRIVATE -O0)
  gtest_discover_tests(heap_test DISCOVERY_MODE PRE_TEST)
endif()

add_subdirectory(fuzz)
add_subdirectory(sim)
add_subdirectory(bench EXCLUDE_FROM_ALL)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME layers COMMAND Python3::Interpreter -B -m unittest
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/layers)
add_test(NAME bugs_can_be_planted COMMAND Python3::Interpreter -B sim/faults/plant_bugs.py --check
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
