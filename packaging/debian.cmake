# The Debian package: all that `cmake --install` installs, and what Debian expects beside it.
include(GNUInstallDirs)

set(CPACK_PACKAGE_CONTACT "The camrig project <camrig@example.invalid>"
    CACHE STRING "The package's Maintainer")

# These are only headers, so their code is in the program and their notices must travel with it.
file(READ ${CMAKE_CURRENT_LIST_DIR}/copyright notices)
foreach(library libasio-dev libcli11-dev libexpected-dev libglm-dev nlohmann-json3-dev)
  file(READ /usr/share/doc/${library}/copyright notice)
  string(APPEND notices "\n======== ${library} ========\n\n${notice}")
endforeach()
set(debian_docs ${PROJECT_BINARY_DIR}/debian)
file(WRITE ${debian_docs}/copyright "${notices}")

string(TIMESTAMP today "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${debian_docs}/changelog
     "camrig (${PROJECT_VERSION}) UNRELEASED; urgency=medium\n\n"
     "  * Built from the source, whose commits list the changes.\n\n"
     " -- ${CPACK_PACKAGE_CONTACT}  ${today}\n")
execute_process(COMMAND gzip -9nf ${debian_docs}/changelog COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${debian_docs}/copyright ${debian_docs}/changelog.gz TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/require_viewer.cmake)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "camera crew as a network service")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Games, simulators and tracking systems tell camrig where things are. It runs
cameras at a fixed tick and streams their smoothed poses to any engine.

This package has the server and its tools, the browser viewer, example scenes,
the Protobuf schema, and the C++ client library with its CMake package.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS nats-server)
include(CPack)
