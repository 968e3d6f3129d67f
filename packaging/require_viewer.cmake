# An installation may do without the viewer, but a package must not.
if(NOT EXISTS ${CPACK_TEMPORARY_DIRECTORY}/usr/share/camrig/web/index.html)
  message(FATAL_ERROR "this build has no viewer; make the package with `./dev deb`")
endif()
