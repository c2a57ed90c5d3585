file(GLOB sources CONFIGURE_DEPENDS posebake/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(posebake_commands STATIC)
posebake_sources(posebake_commands commands COLD FILES ${sources})
target_include_directories(posebake_commands INTERFACE posebake)
target_link_libraries(posebake_commands PUBLIC posebake_pipeline PRIVATE CLI11::CLI11 spdlog::spdlog)
posebake_compile_options(posebake_commands)

add_executable(posebake_cli posebake/main.cpp)
set_target_properties(posebake_cli PROPERTIES OUTPUT_NAME posebake RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(posebake_cli PRIVATE posebake_commands)
posebake_compile_options(posebake_cli)
if(MINGW)
  # The stack is as large as Linux's, for the deepest skeletons.
  target_link_options(posebake_cli PRIVATE -static LINKER:--stack,8388608)
elseif(POSEBAKE_STANDALONE)
  target_link_options(posebake_cli PRIVATE -static-libstdc++ -static-libgcc)
endif()

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(posebake-prior prior/main.cpp)
  set_target_properties(posebake-prior PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(posebake-prior PRIVATE posebake_pipeline CLI11::CLI11)
  posebake_compile_options(posebake-prior)

  file(GLOB sources CONFIGURE_DEPENDS manual/*.cpp)
  add_executable(posebake_manual)
  posebake_sources(posebake_manual manual COLD FILES ${sources})
  target_link_libraries(posebake_manual PRIVATE posebake_commands)
  posebake_compile_options(posebake_manual)
  add_custom_command(TARGET posebake_manual POST_BUILD
                     COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/manual
                     COMMAND posebake_manual ${PROJECT_BINARY_DIR}/manual VERBATIM)
endif()
