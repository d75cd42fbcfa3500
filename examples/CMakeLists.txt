# Builds the example against an installed capsync:
#   cmake -S examples -B build-example -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-example
cmake_minimum_required(VERSION 3.18)
project(lock_or_not C)

find_package(capsync REQUIRED)
add_executable(lock_or_not lock_or_not.c)
target_link_libraries(lock_or_not PRIVATE capsync::capsync)
