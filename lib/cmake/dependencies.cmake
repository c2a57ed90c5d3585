# Each library comes from the system where it has one, else from its pinned release.
include(FetchContent)

# Sets <name>_source. The library's own build is not started.
function(posebake_fetch name url tag)
  FetchContent_Declare(${name} GIT_REPOSITORY ${url} GIT_TAG ${tag} SOURCE_SUBDIR no-build)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR source)
  set(${name}_source ${source} PARENT_SCOPE)
  if(POSEBAKE_INSTALL)
    file(GLOB licences LIST_DIRECTORIES false ${source}/LICENSE* ${source}/license.txt ${source}/COPYING.MPL2 ${source}/COPYING ${source}/OFL.txt)
    install(FILES ${licences} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences/${name} COMPONENT program)
  endif()
endfunction()

function(posebake_header_library target folder)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${folder})
endfunction()

# posebake_dependency(<package> <oldest version> <newest major version> <target> <git url> <tag> [HEADERS <folder>])
# An older version is refused, and a newer one gets a warning. docs/install.md lists these ranges.
# With HEADERS there is nothing to build, and <folder> of its source is the include path.
function(posebake_dependency package oldest newest_major target url tag)
  cmake_parse_arguments(dependency "" "HEADERS" "" ${ARGN})
  if(NOT TARGET ${target} AND NOT POSEBAKE_STANDALONE)
    # Packages disagree on which versions count as compatible, so find_package is not asked for one.
    find_package(${package} CONFIG QUIET)
    set(version "${${package}_VERSION}")
    string(REGEX MATCH "^[0-9]+" major "${version}")
    if(version AND version VERSION_LESS oldest)
      message(FATAL_ERROR "posebake needs ${package} ${oldest} or newer, and ${${package}_DIR} has ${version}")
    elseif(version AND major GREATER newest_major)
      message(WARNING "posebake is tested with ${package} ${oldest} to ${newest_major}.x, and this is ${version}")
    endif()
    set(${package}_VERSION_MAJOR ${major} PARENT_SCOPE)
  endif()
  if(TARGET ${target})
    return()
  endif()
  message(STATUS "${package}: building from source")
  posebake_fetch(${package} ${url} ${tag})
  if(dependency_HEADERS)
    posebake_header_library(${target} ${${package}_source}/${dependency_HEADERS})
    return()
  endif()
  # Its install rules are left out, and its headers' warnings are not ours.
  set(BUILD_SHARED_LIBS OFF)
  set(SPDLOG_FMT_EXTERNAL ON CACHE BOOL "")
  add_subdirectory(${${package}_source} ${PROJECT_BINARY_DIR}/dependencies/${package} EXCLUDE_FROM_ALL)
  get_target_property(real ${target} ALIASED_TARGET)
  set_target_properties(${real} PROPERTIES
                        INTERFACE_SYSTEM_INCLUDE_DIRECTORIES $<TARGET_PROPERTY:${real},INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()

find_package(Threads REQUIRED)
if(POSEBAKE_STANDALONE AND WIN32)
  find_library(ZLIB_LIBRARY libz.a)
endif()
find_package(ZLIB REQUIRED)
if(NOT WIN32)
  find_package(Iconv REQUIRED)
endif()

posebake_dependency(Eigen3 3.4 5 Eigen3::Eigen https://gitlab.com/libeigen/eigen.git 3.4.0 HEADERS .)
posebake_dependency(fmt 9.1 12 fmt::fmt https://github.com/fmtlib/fmt.git 9.1.0)
posebake_dependency(nlohmann_json 3.10 3 nlohmann_json::nlohmann_json https://github.com/nlohmann/json.git v3.11.2
                    HEADERS include)
posebake_dependency(FastFloat 3.4 8 FastFloat::fast_float https://github.com/fastfloat/fast_float.git v3.9.0
                    HEADERS include)
posebake_dependency(simdjson 3.0 4 simdjson::simdjson https://github.com/simdjson/simdjson.git v3.10.1)
if(POSEBAKE_PROGRAM)
  posebake_dependency(spdlog 1.10 1 spdlog::spdlog https://github.com/gabime/spdlog.git v1.11.0)
  posebake_dependency(CLI11 2.1 2 CLI11::CLI11 https://github.com/CLIUtils/CLI11.git v2.1.2 HEADERS include)
endif()
if(POSEBAKE_TESTS)
  posebake_dependency(Catch2 2.13 3 Catch2::Catch2 https://github.com/catchorg/Catch2.git v3.5.4)
endif()

# posebake_headers(<name> <a header> <git url> <tag> <folders>...)
# A header-only library without a CMake package on every system, as the target posebake::<name>. In its
# source, one of <folders> is the include path.
function(posebake_headers name header url tag)
  if(NOT POSEBAKE_STANDALONE)
    find_path(folder ${header} PATH_SUFFIXES utf8cpp NO_CACHE)
  endif()
  if(NOT folder)
    posebake_fetch(${name} ${url} ${tag})
    find_path(folder ${header} PATHS ${${name}_source} PATH_SUFFIXES ${ARGN} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
              NO_CACHE REQUIRED)
  endif()
  posebake_header_library(posebake::${name} ${folder})
endfunction()

posebake_headers(utfcpp utf8.h https://github.com/nemtrif/utfcpp.git v3.2.3 source include)
posebake_headers(rapidjson rapidjson/encodedstream.h https://github.com/Tencent/rapidjson.git v1.1.0 include)
posebake_headers(asio asio.hpp https://github.com/chriskohlhoff/asio.git asio-1-22-1 include asio/include)
if(WIN32)
  target_link_libraries(posebake::asio INTERFACE ws2_32 mswsock)
endif()

# minizip comes with zlib's source, and has no CMake package.
if(NOT POSEBAKE_STANDALONE)
  find_library(minizip_library minizip NO_CACHE)
  find_path(minizip_headers unzip.h PATH_SUFFIXES minizip NO_CACHE)
endif()
if(minizip_library AND minizip_headers)
  posebake_header_library(posebake::minizip ${minizip_headers})
  target_link_libraries(posebake::minizip INTERFACE ${minizip_library})
else()
  posebake_fetch(zlib https://github.com/madler/zlib.git v1.2.13)
  enable_language(C)
  add_library(posebake_minizip STATIC ${zlib_source}/contrib/minizip/unzip.c ${zlib_source}/contrib/minizip/zip.c
              ${zlib_source}/contrib/minizip/ioapi.c)
  add_library(posebake::minizip ALIAS posebake_minizip)
  target_include_directories(posebake_minizip SYSTEM PUBLIC ${zlib_source}/contrib/minizip)
  target_link_libraries(posebake_minizip PUBLIC ZLIB::ZLIB)
endif()

# stb has neither releases nor a CMake package.
if(NOT POSEBAKE_STANDALONE)
  find_path(stb_source stb_image_write.h PATH_SUFFIXES stb NO_CACHE)
endif()
if(NOT stb_source)
  posebake_fetch(stb https://github.com/nothings/stb.git 8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55)
endif()
file(CONFIGURE OUTPUT generated/stb.cpp CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#include <stb_image.h>
#include <stb_image_write.h>
#include <stb_truetype.h>
]])
add_library(posebake_stb STATIC ${PROJECT_BINARY_DIR}/generated/stb.cpp)
add_library(posebake::stb ALIAS posebake_stb)
target_include_directories(posebake_stb SYSTEM PUBLIC ${stb_source})
target_compile_options(posebake_stb PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O1>)

# giflib has only a Makefile, so its encoder's files are listed here.
if(NOT POSEBAKE_STANDALONE)
  find_package(GIF 5.1 QUIET)
endif()
if(NOT TARGET GIF::GIF)
  posebake_fetch(giflib https://git.code.sf.net/p/giflib/code 5.2.1)
  enable_language(C)
  set(files egif_lib.c gifalloc.c gif_err.c gif_hash.c openbsd-reallocarray.c)
  list(TRANSFORM files PREPEND ${giflib_source}/)
  add_library(posebake_giflib STATIC ${files})
  add_library(GIF::GIF ALIAS posebake_giflib)
  target_include_directories(posebake_giflib SYSTEM PUBLIC ${giflib_source})
endif()

# The font of the pictures' labels has Latin and Japanese letters. It is built in, as label_font.h declares it.
find_file(label_font Mplus1-Regular.otf PATHS /usr/share/fonts/opentype/mplus NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
if(NOT label_font)
  posebake_fetch(mplus https://github.com/coz-m/MPLUS_FONTS.git 1f0005c7aa56c7840890edcfbe8389cbb798b6fb)
  set(label_font ${mplus_source}/fonts/MPLUS1/otf/MPLUS1-Regular.otf)
elseif(POSEBAKE_INSTALL)
  install(FILES /usr/share/doc/fonts-mplus/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences/mplus
          COMPONENT program OPTIONAL)
endif()
set(font_folder ${PROJECT_BINARY_DIR}/generated/font)
if(${label_font} IS_NEWER_THAN ${font_folder}/label_font.cpp)
  file(READ ${label_font} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(WRITE ${font_folder}/label_font.h "extern const unsigned char posebake_label_font[];\n")
  file(WRITE ${font_folder}/label_font.cpp
       "#include <label_font.h>\nconst unsigned char posebake_label_font[] = \"${bytes}\";\n")
endif()
add_library(posebake_font STATIC ${font_folder}/label_font.cpp)
target_include_directories(posebake_font SYSTEM PUBLIC ${font_folder})
