# Lays out the two Python packages: in the build folder, in an installed tree, and in a wheel. The
# module loads the library from its own folder, and `capsync plot` finds its package from the
# program's.
set(python_folder ${CMAKE_INSTALL_DATADIR}/capsync/python)
file(RELATIVE_PATH python_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/capsync/python)
target_compile_definitions(capsync_commands PRIVATE CAPSYNC_PYTHON_FROM_BIN="${python_from_bin}")

set(built ${PROJECT_BINARY_DIR}/python)
file(MAKE_DIRECTORY ${built}/capsync)
file(GLOB module_files RELATIVE ${PROJECT_SOURCE_DIR}/python CONFIGURE_DEPENDS
     python/capsync/*.py python/capsync/py.typed)
foreach(name IN LISTS module_files ITEMS capsync_plots)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/${name} ${built}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../libcapsync.so ${built}/capsync/libcapsync.so SYMBOLIC)

if(SKBUILD)
  # A wheel holds no links. In a conda environment it takes that environment's libraries.
  set_property(TARGET capsync PROPERTY VERSION)
  set_property(TARGET capsync PROPERTY SOVERSION)
  set_property(TARGET capsync PROPERTY INSTALL_RPATH $ORIGIN/../../..)
  set_property(TARGET capsync_cli PROPERTY INSTALL_RPATH $ORIGIN/../lib)
  install(TARGETS capsync DESTINATION capsync COMPONENT wheel)
  install(TARGETS capsync_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
  install(DIRECTORY configs examples DESTINATION ${SKBUILD_DATA_DIR}/share/capsync COMPONENT wheel)
  return()
endif()

find_program(CAPSYNC_PYTHON_PROGRAM python3 HINTS ${CMAKE_INSTALL_PREFIX}/bin ENV CONDA_PREFIX /usr
             PATH_SUFFIXES bin)
set(site lib/python3/dist-packages)
if(CAPSYNC_PYTHON_PROGRAM)
  execute_process(
    COMMAND ${CAPSYNC_PYTHON_PROGRAM} -c
            "import os, sysconfig as s; print(os.path.relpath(s.get_path('purelib'), s.get_path('data')))"
    OUTPUT_VARIABLE site OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
set(CAPSYNC_PYTHON_SITE ${site} CACHE STRING "Where Python looks for packages, within the prefix")

# A .pth file there puts the packages on Python's path.
get_filename_component(full_site ${CAPSYNC_PYTHON_SITE} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH python_from_site ${full_site} ${CMAKE_INSTALL_FULL_DATADIR}/capsync/python)
file(WRITE ${PROJECT_BINARY_DIR}/capsync.pth "${python_from_site}\n")
install(FILES ${PROJECT_BINARY_DIR}/capsync.pth DESTINATION ${CAPSYNC_PYTHON_SITE})
install(DIRECTORY python/ DESTINATION ${python_folder} PATTERN __pycache__ EXCLUDE)

file(RELATIVE_PATH lib_from_module ${CMAKE_INSTALL_FULL_DATADIR}/capsync/python/capsync
     ${CMAKE_INSTALL_FULL_LIBDIR})
file(CREATE_LINK ${lib_from_module}/libcapsync.so.${PROJECT_VERSION_MAJOR}
     ${PROJECT_BINARY_DIR}/installed_library SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/installed_library DESTINATION ${python_folder}/capsync
        RENAME libcapsync.so)
