# The Python package's extension. pyproject.toml builds it from the project's root, with POSEBAKE_PYTHON on.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# It sees only the public headers, and holds the library's code, so that there is no shared library to find.
nanobind_add_module(posebake_python NB_SUPPRESS_WARNINGS native.cpp)
target_include_directories(posebake_python PRIVATE ${PROJECT_SOURCE_DIR}/lib/include)
target_link_libraries(posebake_python PRIVATE $<TARGET_OBJECTS:posebake_library> $<LINK_ONLY:posebake_pipeline>)
add_dependencies(posebake_python posebake_library)
set_target_properties(posebake_python PROPERTIES OUTPUT_NAME _native)
posebake_compile_options(posebake_python)
if(MINGW)
  target_link_options(posebake_python PRIVATE -static)
elseif(POSEBAKE_STANDALONE)
  target_link_options(posebake_python PRIVATE -static-libstdc++ -static-libgcc)
endif()

if(SKBUILD)
  install(TARGETS posebake_python LIBRARY DESTINATION posebake COMPONENT python)
  install(TARGETS posebake_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
