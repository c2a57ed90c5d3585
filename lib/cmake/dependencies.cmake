# Each library comes from the system where it has one, else from its pinned release.
include(FetchContent)

# posebake_dependency(<package> <target> <git url> <tag> [HEADERS <folder>])
# With HEADERS the library's own build is skipped, and <folder> of its source is the include path.
macro(posebake_dependency package target url tag)
  cmake_parse_arguments(dependency "" "HEADERS" "" ${ARGN})
  if(NOT TARGET ${target})
    find_package(${package} CONFIG QUIET)
  endif()
  if(NOT TARGET ${target})
    message(STATUS "${package} is not installed: fetching ${tag}")
    string(TOLOWER ${package} dependency_name)
    if(dependency_HEADERS)
      FetchContent_Declare(${dependency_name} GIT_REPOSITORY ${url} GIT_TAG ${tag} GIT_SHALLOW ON
                           SOURCE_SUBDIR headers-only)
      FetchContent_MakeAvailable(${dependency_name})
      add_library(${target} INTERFACE IMPORTED GLOBAL)
      target_include_directories(${target} INTERFACE ${${dependency_name}_SOURCE_DIR}/${dependency_HEADERS})
    else()
      FetchContent_Declare(${dependency_name} GIT_REPOSITORY ${url} GIT_TAG ${tag} GIT_SHALLOW ON)
      FetchContent_MakeAvailable(${dependency_name})
    endif()
  endif()
endmacro()

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
if(NOT WIN32)
  find_package(Iconv REQUIRED)
endif()

set(SPDLOG_FMT_EXTERNAL ON)
posebake_dependency(Eigen3 Eigen3::Eigen https://gitlab.com/libeigen/eigen.git 3.4.0 HEADERS .)
posebake_dependency(fmt fmt::fmt https://github.com/fmtlib/fmt.git 9.1.0)
posebake_dependency(spdlog spdlog::spdlog https://github.com/gabime/spdlog.git v1.11.0)
posebake_dependency(CLI11 CLI11::CLI11 https://github.com/CLIUtils/CLI11.git v2.1.2 HEADERS include)
posebake_dependency(nlohmann_json nlohmann_json::nlohmann_json https://github.com/nlohmann/json.git v3.11.2
                    HEADERS include)
posebake_dependency(FastFloat FastFloat::fast_float https://github.com/fastfloat/fast_float.git v3.9.0
                    HEADERS include)
posebake_dependency(simdjson simdjson::simdjson https://github.com/simdjson/simdjson.git v3.10.1)

# stb has neither releases nor a CMake package.
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb)
if(NOT STB_INCLUDE_DIR)
  FetchContent_Declare(stb GIT_REPOSITORY https://github.com/nothings/stb.git
                       GIT_TAG 8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55)
  FetchContent_MakeAvailable(stb)
  set(STB_INCLUDE_DIR ${stb_SOURCE_DIR})
endif()
add_library(stb::stb INTERFACE IMPORTED)
target_include_directories(stb::stb INTERFACE ${STB_INCLUDE_DIR})

if(POSEBAKE_TESTS)
  posebake_dependency(Catch2 Catch2::Catch2 https://github.com/catchorg/Catch2.git v3.5.4)
endif()
