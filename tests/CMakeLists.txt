# The unit tests. Those of the command line, in cli/, are run by scripts/test.
pkg_check_modules(CRITERION IMPORTED_TARGET criterion)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h)
if(NOT CRITERION_FOUND OR NOT RANDOM123_INCLUDE_DIR)
  message(STATUS "Criterion or Random123 is missing: the unit tests are not built")
  return()
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
if(NOT has_opencl)
  list(FILTER unit_sources EXCLUDE REGEX "/test_device\\.c$")
endif()
add_executable(unit_tests ${unit_sources})
target_compile_definitions(unit_tests PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_include_directories(unit_tests SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(unit_tests PRIVATE capsync_core ${program_libraries} PkgConfig::CRITERION)
# Criterion declares each test with a macro that has no prototype.
target_compile_options(unit_tests PRIVATE -Wno-missing-prototypes)
add_test(NAME unit COMMAND unit_tests)
# Without these, Criterion exits 0 on leaks and undefined behaviour.
set_tests_properties(unit PROPERTIES ENVIRONMENT
                     "ASAN_OPTIONS=abort_on_error=1;UBSAN_OPTIONS=halt_on_error=1:abort_on_error=1")

# It is always compiled, so that it is linted, but linked only for tests/fuzz/run.
add_library(fuzz_target OBJECT fuzz/fuzz.c)
target_link_libraries(fuzz_target PRIVATE capsync_core)
if(CAPSYNC_FUZZ)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_target capsync_core ${shared_libraries})
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
