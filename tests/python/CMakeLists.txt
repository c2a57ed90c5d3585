# The tests import the package from this build: its extension, beside links to the files of apps/python.
set(packages ${PROJECT_BINARY_DIR}/python)
set(source ${PROJECT_SOURCE_DIR}/apps/python/posebake)
set_target_properties(posebake_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${packages}/posebake)
file(MAKE_DIRECTORY ${packages}/posebake)
file(GLOB entries RELATIVE ${source} CONFIGURE_DEPENDS ${source}/*.py ${source}/*.pyi ${source}/py.typed)
foreach(entry IN LISTS entries ITEMS track)
  file(CREATE_LINK ${source}/${entry} ${packages}/posebake/${entry} SYMBOLIC)
endforeach()

# One ctest test for each file.
file(GLOB tests CONFIGURE_DEPENDS *_test.py)
foreach(file IN LISTS tests)
  cmake_path(GET file STEM stem)
  string(REPLACE "_test" "" name python/${stem})
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES LABELS python ENVIRONMENT_MODIFICATION
                       "PYTHONPATH=set:${packages};PYTHONDONTWRITEBYTECODE=set:1;PATH=path_list_prepend:${PROJECT_BINARY_DIR}")
endforeach()
