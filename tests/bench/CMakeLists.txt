add_executable(camrig_bench main.cpp camera_step.cpp child.cpp audience.cpp spectator_cost.cpp)
target_link_libraries(camrig_bench PRIVATE camrig_client benchmark::benchmark)

add_custom_target(bench COMMAND camrig_bench $<TARGET_FILE:camrig> DEPENDS camrig USES_TERMINAL)
