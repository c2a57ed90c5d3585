function(posebake_test_target target)
  posebake_compile_options(${target})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS generator/*.cpp)
list(FILTER sources EXCLUDE REGEX make_samples)
add_library(posebake_generator STATIC ${sources})
target_link_libraries(posebake_generator PUBLIC posebake_kinematics)
target_precompile_headers(posebake_generator REUSE_FROM posebake_core)
posebake_test_target(posebake_generator)

foreach(program generator/make_samples benchmarks/quality)
  cmake_path(GET program FILENAME name)
  string(REPLACE "make_" "" name posebake-${name})
  add_executable(${name} ${program}.cpp)
  target_link_libraries(${name} PRIVATE posebake_generator posebake_pipeline)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_precompile_headers(${name} REUSE_FROM posebake_core)
  posebake_test_target(${name})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp */*_test.cpp)
add_executable(posebake_tests ${sources})
target_link_libraries(posebake_tests PRIVATE posebake_generator posebake_pipeline nlohmann_json::nlohmann_json
                      stb::stb Catch2::Catch2 lo)
# Only this file knows where the checkout is, so that the others can come from a compiler cache.
set_source_files_properties(support/places.cpp PROPERTIES COMPILE_DEFINITIONS
  "POSEBAKE_PROGRAM=\"$<TARGET_FILE:posebake_cli>\";POSEBAKE_SOURCE=\"${PROJECT_SOURCE_DIR}\"")
target_precompile_headers(posebake_tests PRIVATE <support/catch.hpp> <Eigen/Geometry> <fmt/core.h> <filesystem>)
set_source_files_properties(support/main.cpp support/places.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(posebake_tests posebake_cli)
posebake_test_target(posebake_tests)
# The tests' own code is hardly worth optimising, and compiles in half the time without.
target_compile_options(posebake_tests PRIVATE -O0)

# One ctest test for each file. Catch2 tags a case with its file's name when given -#.
list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
foreach(file IN LISTS sources)
  cmake_path(GET file STEM stem)
  cmake_path(RELATIVE_PATH file)
  string(REPLACE "_test.cpp" "" name ${file})
  add_test(NAME ${name} COMMAND posebake_tests "-#" "[#${stem}]" --warn NoAssertions)
endforeach()
