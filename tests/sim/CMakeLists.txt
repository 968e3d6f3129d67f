# Walkers, generated levels and a brute-force judge. Unlike test bodies, these are optimised.
add_library(camrig_sim STATIC audit.cpp geometry.cpp levels.cpp shoot.cpp walker.cpp)
target_include_directories(camrig_sim PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(camrig_sim PUBLIC camrig_room GTest::gmock)

file(GLOB sim_tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(sim_test ${sim_tests})
target_link_libraries(sim_test PRIVATE camrig_sim GTest::gtest_main)
target_compile_options(sim_test PRIVATE -O0)
gtest_discover_tests(sim_test DISCOVERY_MODE PRE_TEST)

# The whole service under seeded faults. CI runs a few seeds, and `./dev simulate` the rest.
file(GLOB fault_sources CONFIGURE_DEPENDS faults/*.cpp)
add_executable(camrig_simulate ${fault_sources})
target_include_directories(camrig_simulate PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(camrig_simulate PRIVATE camrig_playback camrig_net spdlog::spdlog)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME simulation COMMAND camrig_simulate 1 2)
else()
  add_test(NAME simulation COMMAND camrig_simulate 1 60)
endif()

add_executable(camrig_soak EXCLUDE_FROM_ALL soak.cpp)
target_link_libraries(camrig_soak PRIVATE camrig_sim camrig_files)
