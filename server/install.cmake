# The client library for games, and what `cmake --install` installs.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

target_include_directories(camrig_client PUBLIC client/include)
# It sees the server's Vec3 and Controls, which one unity file could not tell from the public ones.
set_source_files_properties(client/link.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The library is shared, so a game has none of its dependencies to find or to clash with. It takes
# two files of `wire` and not the layer, which would bring the rigs.
add_library(camrig_client_shared SHARED $<TARGET_OBJECTS:camrig_client> wire/datagram.cpp
            wire/framing.cpp)
set(parts camrig_tls camrig_base camrig_proto asio)
target_link_libraries(camrig_client_shared PRIVATE ${parts} OpenSSL::Crypto glm::glm)
foreach(part camrig_client ${parts})
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Or the program's own copy of this code would lose its inlining.
  target_compile_options(${part} PRIVATE -fno-semantic-interposition)
endforeach()

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/client/exports.map)
target_link_options(camrig_client_shared PRIVATE
                    $<$<PLATFORM_ID:Linux>:LINKER:--version-script=${exports}>)
target_compile_features(camrig_client_shared INTERFACE cxx_std_20)
set_target_properties(camrig_client_shared PROPERTIES
                      OUTPUT_NAME camrig_client EXPORT_NAME client LINK_DEPENDS ${exports}
                      VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# So that a build of the program alone can be installed.
add_dependencies(camrig camrig_client_shared)

# The program looks for the viewer at ../share/camrig/web, so these two places are fixed.
install(TARGETS camrig DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/web DESTINATION share/camrig OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/proto DESTINATION share/camrig
        FILES_MATCHING PATTERN *.proto)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/client_examples/scenes DESTINATION share/camrig)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/client_examples/cpp
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/camrig)
install(TARGETS camrig_client_shared EXPORT camrig INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY client/include/camrig TYPE INCLUDE)
install(EXPORT camrig NAMESPACE camrig:: FILE camrigConfig.cmake DESTINATION ${package})
write_basic_package_version_file(camrigConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/camrigConfigVersion.cmake DESTINATION ${package})
