# The baseline gets every advantage, including flags that capsync denies itself.
add_executable(euler EXCLUDE_FROM_ALL euler.c)
target_compile_options(euler PRIVATE -O3 -march=native -ffast-math -ffp-contract=fast -fopenmp-simd)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(euler PRIVATE -mprefer-vector-width=512)
endif()
target_link_libraries(euler PRIVATE m)
set_target_properties(euler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(euler_device EXCLUDE_FROM_ALL euler_device.c)
embed_kernel(euler_device ${CMAKE_CURRENT_SOURCE_DIR} euler.cl euler_source)
target_link_libraries(euler_device PRIVATE capsync_core ${program_libraries})
set_target_properties(euler_device PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(overhead EXCLUDE_FROM_ALL overhead.c)
target_link_libraries(overhead PRIVATE capsync_core ${program_libraries})
set_target_properties(overhead PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(desolve MODULE EXCLUDE_FROM_ALL desolve.c)
target_compile_options(desolve PRIVATE -O3 -march=native -funroll-loops -ffp-contract=fast)
target_link_libraries(desolve PRIVATE m)
set_target_properties(desolve PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
