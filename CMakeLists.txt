cmake_minimum_required(VERSION 3.22)
project(posebake VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Turns tracked 3D joint positions into skeletal animation")

option(POSEBAKE_PROGRAM "Build the command line" ${PROJECT_IS_TOP_LEVEL})
option(POSEBAKE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(POSEBAKE_STANDALONE "Build the libraries from source, and link all but the C library into the program" OFF)
option(POSEBAKE_TESTS "Build the tests, the benchmarks and the sample generator" OFF)
option(POSEBAKE_WERROR "Treat compiler warnings as errors" OFF)
option(POSEBAKE_SANITIZE "With Clang: build for ASan, UBSan and libFuzzer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The same objects go into the program and into the shared library, which exports only the public interface.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(POSEBAKE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fsanitize-coverage=inline-8bit-counters,pc-table -O1 -gline-tables-only
                      -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

include(GNUInstallDirs)
include(lib/cmake/dependencies.cmake)
include(lib/cmake/targets.cmake)

add_subdirectory(lib)
if(POSEBAKE_PROGRAM)
  add_subdirectory(apps)
endif()
if(POSEBAKE_INSTALL)
  include(lib/cmake/install.cmake)
endif()
if(POSEBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
