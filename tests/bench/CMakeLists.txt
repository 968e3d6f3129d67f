file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(camrig_bench ${bench_sources})
target_compile_definitions(camrig_bench PRIVATE CAMRIG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(camrig_bench PRIVATE camrig_replay camrig_service camrig_sim
                      camrig_heap_count spdlog::spdlog)
