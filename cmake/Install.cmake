# Installation and packages. The installed tree refers to itself by relative paths, so it can move.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/capsync)

install(TARGETS ${programs})
install(TARGETS capsync EXPORT capsync)
install(EXPORT capsync NAMESPACE capsync:: FILE capsyncConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(capsyncConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/capsyncConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/capsync.pc.in capsync.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/capsync.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY include/capsync TYPE INCLUDE)
install(DIRECTORY configs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/capsync
        USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(FILES docs/capsync.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN capsync.1 EXCLUDE)
foreach(archive IN LISTS linked_archives)
  install_notice("${archive}")
endforeach()

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The capsync authors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "python3 (>= 3.9), python3-h5py (>= 3.1), python3-matplotlib (>= 3.5), python3-numpy (>= 1:1.21), \
python3-pandas (>= 1.3), python3-xarray (>= 0.20)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ocl-icd-libopencl1)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
