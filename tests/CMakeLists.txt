function(posebake_test_target target)
  posebake_compile_options(${target})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS generator/*.cpp)
list(FILTER sources EXCLUDE REGEX make_samples)
add_library(posebake_generator STATIC)
posebake_sources(posebake_generator generator FILES ${sources})
target_link_libraries(posebake_generator PUBLIC posebake_face PRIVATE ZLIB::ZLIB)
target_precompile_headers(posebake_generator REUSE_FROM posebake_core)
posebake_test_target(posebake_generator)

foreach(program generator/make_samples benchmarks/quality benchmarks/batch benchmarks/speed benchmarks/preview)
  cmake_path(GET program FILENAME name)
  string(REPLACE "make_" "" name posebake-${name})
  add_executable(${name} ${program}.cpp)
  target_link_libraries(${name} PRIVATE posebake_generator posebake_pipeline)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_precompile_headers(${name} REUSE_FROM posebake_core)
  posebake_test_target(${name})
endforeach()

# The manual's example. tests/release builds it against an installed package too.
add_executable(posebake_example ${PROJECT_SOURCE_DIR}/docs/example/example.cpp)
target_link_libraries(posebake_example PRIVATE posebake::posebake)
posebake_compile_options(posebake_example)

# What the tests share with the fuzzer.
add_library(posebake_fixtures STATIC)
posebake_sources(posebake_fixtures fixtures FILES fuzz/targets.cpp support/faces.cpp support/pmx.cpp support/rigs.cpp)
target_link_libraries(posebake_fixtures PUBLIC posebake_generator posebake_pipeline PRIVATE nlohmann_json::nlohmann_json)
target_precompile_headers(posebake_fixtures REUSE_FROM posebake_core)
posebake_test_target(posebake_fixtures)

target_link_libraries(posebake-preview PRIVATE posebake_fixtures)

add_library(posebake_fuzzer_entry OBJECT fuzz/fuzzer.cpp)
target_link_libraries(posebake_fuzzer_entry PUBLIC posebake_fixtures)
posebake_test_target(posebake_fuzzer_entry)
if(POSEBAKE_SANITIZE)
  add_executable(posebake-fuzzer)
  target_link_libraries(posebake-fuzzer PRIVATE posebake_fuzzer_entry -fsanitize=fuzzer)
  set_target_properties(posebake-fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

add_executable(posebake_tests support/main.cpp support/places.cpp)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support EXCLUDE REGEX "/(main|places|faces|pmx|rigs)\\.cpp$")
posebake_sources(posebake_tests support FILES ${support})
# The tests form units of about one size, so that the cores finish together. The last takes the rest.
file(GLOB tests RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*_test.cpp)
set(remaining ${tests})
foreach(folders formats "cli|docs|release|players" "fit|analyse|interpret|edit" "solve|retarget|face" "[a-z]+")
  set(files ${remaining})
  list(FILTER files INCLUDE REGEX "^(${folders})/")
  list(REMOVE_ITEM remaining ${files})
  string(MAKE_C_IDENTIFIER "tests_${folders}" group)
  posebake_sources(posebake_tests ${group} FILES ${files})
endforeach()
target_link_libraries(posebake_tests PRIVATE posebake_fixtures posebake::posebake nlohmann_json::nlohmann_json
                      posebake::stb Catch2::Catch2 lo)
target_compile_definitions(posebake_tests PRIVATE POSEBAKE_SANITIZED=$<BOOL:${POSEBAKE_SANITIZE}>)
# Only this file knows where the checkout is, so that the others can come from a compiler cache.
set_source_files_properties(support/places.cpp PROPERTIES COMPILE_DEFINITIONS
  "POSEBAKE_PROGRAM=\"$<TARGET_FILE:posebake_cli>\";POSEBAKE_SOURCE=\"${PROJECT_SOURCE_DIR}\"")
# A cached precompiled header may come from another checkout, so it holds no file of the project.
set(catch_header catch2/catch_test_macros.hpp)
get_target_property(catch_type Catch2::Catch2 TYPE)
if(catch_type STREQUAL INTERFACE_LIBRARY) # Version 2 is one header.
  set(catch_header catch2/catch.hpp)
endif()
target_precompile_headers(posebake_tests PRIVATE <${catch_header}> <Eigen/Geometry> <fmt/format.h> <filesystem>)
set_source_files_properties(support/main.cpp support/places.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(posebake_tests posebake_cli posebake_manual posebake-prior posebake-depth)
posebake_test_target(posebake_tests)
# The tests' own code is hardly worth optimising, and compiles in half the time without.
target_compile_options(posebake_tests PRIVATE -O0)

# One ctest test for each file. Catch2 tags a case with its file's name when given -#.
foreach(file IN LISTS tests)
  cmake_path(GET file STEM stem)
  string(REPLACE "_test.cpp" "" name ${file})
  add_test(NAME ${name} COMMAND posebake_tests "-#" "[#${stem}]" --warn NoAssertions)
  cmake_path(GET file PARENT_PATH folder)
  set_tests_properties(${name} PROPERTIES LABELS ${folder} FAIL_REGULAR_EXPRESSION "No test cases matched")
endforeach()
if(NOT POSEBAKE_SANITIZE)
  add_test(NAME benchmarks/quality COMMAND posebake-quality)
endif()
if(POSEBAKE_PYTHON)
  add_subdirectory(python)
endif()
# The slowest start first, so that the cores finish together.
set_tests_properties(preview/page fuse/fuse fuzz/damage pipeline/effects formats/vmd_keys docs/docs PROPERTIES COST 100)
