cmake_minimum_required(VERSION 3.18)
project(capsync VERSION 1.1.0 LANGUAGES C
        DESCRIPTION "Synchronisation of AI training jobs behind a shared power cap")

include(GNUInstallDirs)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(BUILD_TESTING "Build the unit tests, if Criterion is found" ON)
set(CAPSYNC_MPI AUTO CACHE STRING "Build capsync-mpi: ON, OFF, or AUTO if MPI is found")
set(CAPSYNC_OPENCL AUTO CACHE STRING "Support --gpu: ON, OFF, or AUTO if OpenCL's headers are found")
option(CAPSYNC_WERROR "Treat warnings as errors" OFF)
option(CAPSYNC_SANITIZE "Build with assertions, and the address and undefined-behaviour sanitizers" OFF)
option(CAPSYNC_FAST_PATHS "Use vector code and queues; without them the bits are the same" ON)
option(CAPSYNC_STATIC_LIBRARIES "Link libraries into the program if possible, for a quicker start" ON)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Libraries from a module or a conda environment are then found without it being loaded.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Fusing a multiply with an add would change the last bits from one instruction set to the next.
# The other two flags change no result; they let loops with a square root or a choice vectorise.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Wno-psabi -Wno-missing-field-initializers)
if(CAPSYNC_WERROR)
  add_compile_options(-Werror)
endif()
if(CAPSYNC_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer -g1 -UNDEBUG)
  add_link_options(${sanitizers})
endif()

include(cmake/Dependencies.cmake)
include(cmake/OpenCL.cmake)

# A folder includes only from those before it.
set(layers base device text scenario fleet signal store model control dde theory facility telemetry study
           sweep assess report request api)
list(TRANSFORM layers REPLACE ".+" "src/\\0/*.c" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${patterns})
if(has_opencl)
  list(FILTER core_sources EXCLUDE REGEX "/src/device/absent\\.c$")
else()
  list(FILTER core_sources EXCLUDE REGEX "/src/device/(choice|device|opencl)\\.c$")
endif()
add_library(capsync_core OBJECT ${core_sources})
embed_kernel(capsync_core ${PROJECT_SOURCE_DIR}/src dde/kernel/solve.cl kernel_source)
target_include_directories(capsync_core PUBLIC include src)
target_include_directories(capsync_core SYSTEM PUBLIC ${dependency_includes})
target_compile_definitions(capsync_core PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64
                           CAPSYNC_VERSION="${PROJECT_VERSION}" FAST_PATHS=$<BOOL:${CAPSYNC_FAST_PATHS}>)
target_link_libraries(capsync_core PUBLIC OpenMP::OpenMP_C Threads::Threads ${CMAKE_DL_LIBS})

add_library(capsync SHARED)
add_library(capsync::capsync ALIAS capsync)
target_link_libraries(capsync PRIVATE capsync_core ${shared_libraries})
target_include_directories(capsync PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(capsync PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# GCC leaves the dispatchers of multi-versioned functions visible; the script hides them too.
target_link_options(capsync PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)

file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "/main\\.c$")
add_library(capsync_commands OBJECT ${command_sources})
target_link_libraries(capsync_commands PRIVATE capsync_core)

add_executable(capsync_cli src/cli/main.c)
set_target_properties(capsync_cli PROPERTIES OUTPUT_NAME capsync)
target_link_libraries(capsync_cli PRIVATE capsync_commands capsync_core ${program_libraries})
set(programs capsync_cli)

if(MPI_C_FOUND AND NOT CAPSYNC_MPI STREQUAL "OFF")
  file(GLOB mpi_sources CONFIGURE_DEPENDS src/mpi/*.c)
  add_executable(capsync-mpi ${mpi_sources})
  target_link_libraries(capsync-mpi PRIVATE capsync_commands capsync_core ${program_libraries} MPI::MPI_C)
  list(APPEND programs capsync-mpi)
else()
  message(STATUS "MPI is off or not found: capsync-mpi is not built")
endif()

add_executable(lock_or_not examples/lock_or_not.c)
target_link_libraries(lock_or_not PRIVATE capsync::capsync)

include(cmake/Python.cmake)
include(cmake/Install.cmake)
add_subdirectory(experiments/benchmark)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
