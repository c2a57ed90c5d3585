# What all of the project's targets have in common.

function(posebake_compile_options target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /utf-8)
  else()
    # Fused multiply-add would make results differ between processors. Nothing reads errno or
    # traps after arithmetic, and saying so lets square roots and selections be vectorised.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                           -ffp-contract=off -fno-math-errno -fno-trapping-math
                           $<$<BOOL:${POSEBAKE_WERROR}>:-Werror>)
  endif()
  if(NOT WIN32)
    # For programs too, or they could not share the libraries' precompiled header.
    target_compile_options(${target} PRIVATE -fPIC)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC collects its garbage only from 1 GiB on, which takes a tenth off the time of a large unit.
    target_compile_options(${target} PRIVATE --param=ggc-min-heapsize=1048576)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 sees overlapping copies in any "text" + std::string.
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-stringop-overflow)
  endif()
endfunction()

if(WIN32)
  set(other_system posix)
else()
  set(other_system windows)
endif()

# posebake_sources(<target> <group> [COLD] [OPTIONS <compiler options>] FILES <files>)
# Adds files that are compiled as one unit (a unity build), so that their headers and templates are compiled
# once. Names that are private to a file must therefore differ within a group. COLD marks code that runs once
# for a file and not for each frame, and is optimised less. CMake's own unity build is not used, since it takes
# no options for a group and writes absolute paths, which keep checkouts from sharing a compiler cache.
function(posebake_sources target group)
  cmake_parse_arguments(unit "COLD" "" "OPTIONS;FILES" ${ARGN})
  if(POSEBAKE_UNITY)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/unity)
    set(includes "")
    foreach(file IN LISTS unit_FILES)
      cmake_path(ABSOLUTE_PATH file)
      cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${folder})
      string(APPEND includes "#include \"${file}\"\n")
    endforeach()
    set(unit_FILES ${folder}/${group}.cpp)
    file(CONFIGURE OUTPUT ${unit_FILES} CONTENT "@includes@" @ONLY)
  endif()
  if(unit_COLD AND NOT MSVC)
    list(APPEND unit_OPTIONS $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
    # GCC takes the level of optimisation from the precompiled header, whatever the command line says.
    set_source_files_properties(${unit_FILES} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  endif()
  set_source_files_properties(${unit_FILES} PROPERTIES COMPILE_OPTIONS "${unit_OPTIONS}")
  target_sources(${target} PRIVATE ${unit_FILES})
endfunction()

# posebake_layer(<name> [NEEDS <layers>] [USES <private libraries>] [OPTIONS <compiler options>]
#                [COLD <regex of files>] [APART <regexes of files>])
# The folder lib/posebake/<name> as the static library posebake_<name>. It may include the headers
# of the layers that it NEEDS, directly or through them, and no others: configuring fails otherwise.
# Its files are one unit, but for the COLD ones and those of each regex of APART, which are a unit each.
function(posebake_layer name)
  cmake_parse_arguments(layer "" "COLD" "NEEDS;USES;APART;OPTIONS" ${ARGN})
  set(target posebake_${name})
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS posebake/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/platform/${other_system}\\.cpp$")
  add_library(${target} STATIC)
  set(count 0)
  foreach(regex IN LISTS layer_APART layer_COLD ITEMS .)
    set(files ${sources})
    list(FILTER files INCLUDE REGEX "^posebake/${name}/.*(${regex})")
    list(REMOVE_ITEM sources ${files} "")
    math(EXPR count "${count} + 1")
    set(cold "")
    if(regex STREQUAL "${layer_COLD}")
      set(cold COLD)
    endif()
    if(files)
      posebake_sources(${target} ${name}_${count} ${cold} OPTIONS ${layer_OPTIONS} FILES ${files})
    endif()
  endforeach()
  target_link_libraries(${target} PRIVATE ${layer_USES})
  posebake_compile_options(${target})

  set(allowed ${name})
  foreach(needed IN LISTS layer_NEEDS)
    target_link_libraries(${target} PUBLIC posebake_${needed})
    get_target_property(below posebake_${needed} POSEBAKE_LAYERS)
    list(APPEND allowed ${below})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${target} PROPERTIES POSEBAKE_LAYERS "${allowed}")
  posebake_check_includes(${name} "${allowed}")

  if(layer_NEEDS)
    target_precompile_headers(${target} REUSE_FROM posebake_core)
  endif()
endfunction()

function(posebake_check_includes name allowed)
  file(GLOB_RECURSE files posebake/${name}/*.?pp)
  foreach(file IN LISTS files)
    file(STRINGS ${file} includes REGEX "^#include \"posebake/[a-z]+/")
    foreach(line IN LISTS includes)
      string(REGEX REPLACE "^#include \"posebake/([a-z]+)/.*" "\\1" used "${line}")
      if(NOT used IN_LIST allowed)
        message(FATAL_ERROR "${file}: the layer ${name} may not include the layer ${used}")
      endif()
    endforeach()
  endforeach()
endfunction()

# Builds text files into <target>, for built_in_files() of core/built_in.hpp.
function(posebake_embed target)
  set(rows "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    cmake_path(GET file FILENAME name)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    string(APPEND rows "{\"${folder}\", \"${name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  file(CONFIGURE OUTPUT generated/built_in_files.inc CONTENT "@rows@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
  # The depth network is a longer string than the standard obliges a compiler to take.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-overlength-strings>)
endfunction()
