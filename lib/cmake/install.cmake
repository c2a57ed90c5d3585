# What `cmake --install` and CPack ship. The components are "program" and "library".
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/posebake)
install(TARGETS posebake_library EXPORT posebake INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}
        RUNTIME COMPONENT library LIBRARY COMPONENT library ARCHIVE COMPONENT library)
install(DIRECTORY lib/include/ TYPE INCLUDE COMPONENT library)
# The library is shared and its headers need only the standard library, so its targets are the whole package.
install(EXPORT posebake NAMESPACE posebake:: FILE posebakeConfig.cmake DESTINATION ${package_folder}
        COMPONENT library)
write_basic_package_version_file(posebakeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/posebakeConfigVersion.cmake DESTINATION ${package_folder} COMPONENT library)

if(POSEBAKE_PROGRAM)
  install(TARGETS posebake_cli COMPONENT program)
  install(FILES README.md TYPE DOC COMPONENT program)
  install(DIRECTORY docs TYPE DOC COMPONENT program)
  install(DIRECTORY data/layouts data/samples DESTINATION ${CMAKE_INSTALL_DOCDIR}/data COMPONENT program)
endif()
if(POSEBAKE_STANDALONE)
  # The notices of the runtimes that are linked in, where Debian has them.
  set(runtimes libstdc++6)
  if(WIN32)
    set(runtimes gcc-mingw-w64-base mingw-w64-common libz-mingw-w64-dev)
  endif()
  foreach(runtime IN LISTS runtimes)
    install(FILES /usr/share/doc/${runtime}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences/${runtime}
            COMPONENT program OPTIONAL)
  endforeach()
endif()
if(TARGET posebake_manual)
  set(manual ${PROJECT_BINARY_DIR}/manual)
  install(FILES ${manual}/posebake.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
  install(FILES ${manual}/posebake.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
          RENAME posebake COMPONENT program)
  # Debian's zsh looks in the first for /usr, and any zsh in the second for /usr/local.
  foreach(folder vendor-completions site-functions)
    install(FILES ${manual}/_posebake DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} COMPONENT program)
  endforeach()
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
string(TOLOWER "posebake-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The posebake project")
set(CPACK_PACKAGE_VENDOR "The posebake project")
set(CPACK_PACKAGE_DESCRIPTION "Reads the joints and faces that pose trackers save, cleans them up, and
writes BVH, VMD, VRM Animation, GLB, FBX and VMC. It has a command line and a C++ library.")
set(CPACK_STRIP_FILES ON)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
  set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};posebake;program;/")
elseif(EXISTS /etc/debian_version)
  set(CPACK_GENERATOR TGZ DEB)
else()
  set(CPACK_GENERATOR TGZ)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
