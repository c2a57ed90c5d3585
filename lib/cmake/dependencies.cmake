# Each dependency comes from the system where it has one, and else from an archive of its source.
include(FetchContent)
enable_language(C)
set(POSEBAKE_ARCHIVES "" CACHE PATH "A folder with an archive NAME.tar.* for each dependency, in place of the downloads")
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()

# Unpacks a dependency, and sets `source` to its folder. Its own build is not started.
function(posebake_unpack name url)
  if(POSEBAKE_ARCHIVES)
    file(GLOB url ${POSEBAKE_ARCHIVES}/${name}.tar.*)
    if(NOT url)
      message(FATAL_ERROR "posebake needs ${name}, and ${POSEBAKE_ARCHIVES} has no ${name}.tar.*")
    endif()
  endif()
  message(STATUS "${name}: from ${url}")
  FetchContent_Declare(posebake_${name} URL ${url} SOURCE_SUBDIR no-build)
  FetchContent_MakeAvailable(posebake_${name})
  FetchContent_GetProperties(posebake_${name} SOURCE_DIR source)
  set(source ${source} PARENT_SCOPE)
  if(POSEBAKE_INSTALL)
    file(GLOB licences LIST_DIRECTORIES false ${source}/LICENSE* ${source}/license.txt ${source}/COPYING
         ${source}/COPYING.MPL2 ${source}/OFL.txt)
    install(FILES ${licences} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences/${name} COMPONENT program)
  endif()
endfunction()

# An older version is refused, and a newer one gets a warning. docs/install.md lists these ranges.
function(posebake_find_package name oldest newest_major)
  # Packages disagree on which versions count as compatible, so find_package is not asked for one.
  find_package(${name} CONFIG QUIET)
  set(version "${${name}_VERSION}")
  string(REGEX MATCH "^[0-9]+" major "${version}")
  if(version AND version VERSION_LESS oldest)
    message(FATAL_ERROR "posebake needs ${name} ${oldest} or newer, and ${${name}_DIR} has ${version}")
  elseif(version AND major GREATER newest_major)
    message(WARNING "posebake is tested with ${name} ${oldest} to ${newest_major}.x, and this is ${version}")
  endif()
endfunction()

# posebake_dependency(<name> <target> <a file that it has> <url> [VERSIONS <oldest> <newest major>] [LIBRARY <name>]
#                     [SOURCES <files>] [DEFINES <macros>] [NEEDS <targets>])
# Gives <target>, whose include path has the file. With VERSIONS, the system's is the CMake package <name>. Without,
# it is that file and any LIBRARY. From an archive, it is built from the SOURCES, which start at the file's folder.
function(posebake_dependency name target file url)
  cmake_parse_arguments(own "" "LIBRARY" "VERSIONS;SOURCES;DEFINES;NEEDS" ${ARGN})
  if(own_VERSIONS AND NOT POSEBAKE_STANDALONE AND NOT TARGET ${target})
    posebake_find_package(${name} ${own_VERSIONS})
  elseif(NOT POSEBAKE_STANDALONE)
    find_path(folder ${file} PATHS /usr/share/fonts/opentype PATH_SUFFIXES ${name} NO_CACHE)
    if(own_LIBRARY)
      find_library(library ${own_LIBRARY} NO_CACHE)
    endif()
  endif()
  if(TARGET ${target})
    return()
  endif()
  if(NOT folder OR (own_LIBRARY AND NOT library))
    posebake_unpack(${name} ${url})
    unset(folder)
    unset(library)
    find_path(folder ${file} PATHS ${source} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED
              PATH_SUFFIXES include single_include source asio/include contrib/minizip fonts/otf)
  endif()
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${folder})
  target_compile_definitions(${target} INTERFACE ${own_DEFINES})
  target_link_libraries(${target} INTERFACE ${library} ${own_NEEDS})
  if(own_SOURCES AND NOT library)
    list(TRANSFORM own_SOURCES PREPEND ${folder}/)
    add_library(posebake_built_${name} STATIC ${own_SOURCES})
    target_include_directories(posebake_built_${name} SYSTEM PRIVATE ${folder} ${source}/src)
    target_compile_definitions(posebake_built_${name} PRIVATE ${own_DEFINES})
    target_link_libraries(posebake_built_${name} PRIVATE ${own_NEEDS})
    target_link_libraries(${target} INTERFACE posebake_built_${name})
  endif()
endfunction()

find_package(Threads REQUIRED)
if(POSEBAKE_STANDALONE AND WIN32)
  find_library(ZLIB_LIBRARY libz.a)
endif()
find_package(ZLIB REQUIRED)
if(WIN32)
  set(sockets ws2_32 mswsock)
else()
  find_package(Iconv REQUIRED)
endif()

posebake_dependency(Eigen3 Eigen3::Eigen Eigen/Core
  https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz VERSIONS 3.4 5)
posebake_dependency(fmt fmt::fmt fmt/format.h
  https://github.com/fmtlib/fmt/archive/9.1.0.tar.gz VERSIONS 9.1 12 SOURCES ../src/format.cc)
posebake_dependency(nlohmann_json nlohmann_json::nlohmann_json nlohmann/json.hpp
  https://github.com/nlohmann/json/archive/v3.11.2.tar.gz VERSIONS 3.10 3)
posebake_dependency(FastFloat FastFloat::fast_float fast_float/fast_float.h
  https://github.com/fastfloat/fast_float/archive/v3.9.0.tar.gz VERSIONS 3.4 8)
posebake_dependency(simdjson simdjson::simdjson simdjson.h
  https://github.com/simdjson/simdjson/archive/v3.0.1.tar.gz VERSIONS 3.0 4 SOURCES ../src/simdjson.cpp)
posebake_dependency(utf8cpp posebake::utfcpp utf8.h
  https://github.com/nemtrif/utfcpp/archive/v3.2.3.tar.gz)
posebake_dependency(rapidjson posebake::rapidjson rapidjson/encodedstream.h
  https://github.com/Tencent/rapidjson/archive/v1.1.0.tar.gz)
posebake_dependency(asio posebake::asio asio.hpp
  https://github.com/chriskohlhoff/asio/archive/asio-1-22-1.tar.gz NEEDS ${sockets})
posebake_dependency(minizip posebake::minizip unzip.h
  https://github.com/madler/zlib/archive/v1.2.13.tar.gz LIBRARY minizip SOURCES unzip.c zip.c ioapi.c NEEDS ZLIB::ZLIB)
posebake_dependency(stb posebake::stb_headers stb_image_write.h
  https://github.com/nothings/stb/archive/8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55.tar.gz)
posebake_dependency(giflib posebake::gif gif_lib.h
  https://downloads.sourceforge.net/giflib/giflib-5.2.1.tar.gz
  LIBRARY gif SOURCES egif_lib.c gifalloc.c gif_err.c gif_hash.c openbsd-reallocarray.c)
posebake_dependency(mplus posebake::mplus Mplus1-Regular.otf
  https://github.com/coz-m/MPLUS_FONTS/archive/6ee9e7ca06f40f2303d839ccac8bfb8b56d2b3cd.tar.gz)
if(POSEBAKE_PROGRAM)
  posebake_dependency(spdlog spdlog::spdlog spdlog/spdlog.h
    https://github.com/gabime/spdlog/archive/v1.10.0.tar.gz VERSIONS 1.10 1
    DEFINES SPDLOG_FMT_EXTERNAL NEEDS fmt::fmt)
  posebake_dependency(CLI11 CLI11::CLI11 CLI/CLI.hpp
    https://github.com/CLIUtils/CLI11/archive/v2.1.2.tar.gz VERSIONS 2.1 2)
endif()
if(POSEBAKE_TESTS)
  posebake_dependency(Catch2 Catch2::Catch2 catch2/catch.hpp
    https://github.com/catchorg/Catch2/archive/v2.13.10.tar.gz VERSIONS 2.13 3)
endif()

# stb's headers hold its code too, which is compiled once here.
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
target_link_libraries(posebake_stb PUBLIC posebake::stb_headers)
target_compile_options(posebake_stb PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O1>)

# The font of the pictures' labels has Latin and Japanese letters. It is built in, as label_font.h declares it.
get_target_property(label_font posebake::mplus INTERFACE_INCLUDE_DIRECTORIES)
string(APPEND label_font /Mplus1-Regular.otf)
if(POSEBAKE_INSTALL AND label_font MATCHES "^/usr/share/")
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
