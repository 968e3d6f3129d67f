add_library(camrig_proto STATIC camrig/v1/camrig.proto camrig/v1/log.proto camrig/v1/relay.proto)
protobuf_generate(TARGET camrig_proto IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(camrig_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(camrig_proto PUBLIC protobuf::libprotobuf)
# Generated files reuse each other's static names.
set_target_properties(camrig_proto PROPERTIES UNITY_BUILD OFF)
