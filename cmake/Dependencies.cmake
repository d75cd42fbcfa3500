# Finds the libraries. HDF5 is left in two lists: hdf5_shared and hdf5_for_programs.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(GSL REQUIRED)
find_package(HDF5 1.10.2 REQUIRED COMPONENTS C HL)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

set(hdf5_shared ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES})
set(hdf5_for_programs ${hdf5_shared})

# Debian's shared HDF5 loads some thirty network and TLS libraries, which takes longer than
# solving a typical point. Its archive brings in only what is used.
if(CAPSYNC_STATIC_HDF5)
  set(hdf5_static "")
  foreach(library IN LISTS hdf5_shared)
    string(REGEX REPLACE "(libhdf5[a-z_]*)\\.so$" "\\1.a" archive "${library}")
    if(EXISTS "${archive}")
      list(APPEND hdf5_static "${archive}")
    else()
      list(APPEND hdf5_static "${library}")
    endif()
  endforeach()

  include(CheckCSourceCompiles)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_INCLUDES ${HDF5_INCLUDE_DIRS})
  set(CMAKE_REQUIRED_LIBRARIES ${hdf5_static})
  check_c_source_compiles([[
    #include <hdf5_hl.h>
    int main(void) { return H5DSis_scale(H5Fopen("", 0, H5P_DEFAULT)); }
  ]] CAPSYNC_HDF5_ARCHIVE_LINKS)
  cmake_pop_check_state()
  if(CAPSYNC_HDF5_ARCHIVE_LINKS)
    set(hdf5_for_programs -Wl,--as-needed ${hdf5_static})
  endif()
endif()
