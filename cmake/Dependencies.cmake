# Finds the libraries. It leaves dependency_includes, shared_libraries, program_libraries and
# linked_archives.
include(cmake/Notices.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(GSL REQUIRED)
find_package(HDF5 1.10.2 REQUIRED COMPONENTS C HL)
pkg_check_modules(FFTW REQUIRED fftw3)
pkg_check_modules(YAML REQUIRED yaml-0.1)
pkg_check_modules(JSON REQUIRED json-c>=0.13)
if(CAPSYNC_MPI STREQUAL "AUTO")
  find_package(MPI QUIET COMPONENTS C)
elseif(NOT CAPSYNC_MPI STREQUAL "OFF")
  find_package(MPI REQUIRED COMPONENTS C)
endif()

set(dependency_includes ${HDF5_INCLUDE_DIRS} ${GSL_INCLUDE_DIRS} ${FFTW_INCLUDE_DIRS}
                        ${YAML_INCLUDE_DIRS} ${JSON_INCLUDEDIR})

set(shared_libraries ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES} ${GSL_LIBRARIES} ${FFTW_LINK_LIBRARIES}
                     ${YAML_LINK_LIBRARIES} ${JSON_LINK_LIBRARIES} m)
# Under conda, GNU libiconv's header hides the C library's.
find_library(ICONV_LIBRARY iconv HINTS ${FFTW_LIBRARY_DIRS})
if(ICONV_LIBRARY)
  list(APPEND shared_libraries ${ICONV_LIBRARY})
endif()
# A parallel HDF5 includes mpi.h and calls MPI, even in a program that never starts MPI.
if(HDF5_IS_PARALLEL)
  find_package(MPI REQUIRED COMPONENTS C)
  list(APPEND dependency_includes ${MPI_C_INCLUDE_DIRS})
  list(APPEND shared_libraries MPI::MPI_C)
endif()
set(program_libraries ${shared_libraries})
set(library_names "lib(hdf5|gsl|fftw3|yaml|json-c)[a-z_]*")

# Debian's shared HDF5 alone loads some thirty network and TLS libraries, which takes longer than
# solving a typical point. An archive brings in only what is used.
if(CAPSYNC_STATIC_LIBRARIES)
  set(archives "")
  foreach(library IN LISTS shared_libraries)
    string(REGEX REPLACE "(${library_names})\\.so$" "\\1.a" archive "${library}")
    set(notice "")
    if(NOT archive STREQUAL library AND EXISTS "${archive}")
      find_notice("${archive}" notice)
    endif()
    if(notice)
      list(APPEND archives "${archive}")
    else()
      list(APPEND archives "${library}")
    endif()
  endforeach()

  include(CheckCSourceCompiles)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_INCLUDES ${dependency_includes})
  set(CMAKE_REQUIRED_LIBRARIES ${archives})
  check_c_source_compiles([[
    #include <fftw3.h>
    #include <hdf5_hl.h>
    #include <json-c/json.h>
    int main(void)
    {
        return H5DSis_scale(H5Fopen("", 0, H5P_DEFAULT)) || fftw_plan_dft_r2c_1d(1, 0, 0, 0) ||
               json_object_new_object();
    }
  ]] CAPSYNC_ARCHIVES_LINK)
  cmake_pop_check_state()
  if(CAPSYNC_ARCHIVES_LINK)
    set(program_libraries -Wl,--as-needed ${archives})
  endif()
endif()

set(linked_archives ${program_libraries})
list(FILTER linked_archives INCLUDE REGEX "${library_names}\\.a$")
list(REMOVE_DUPLICATES linked_archives)
