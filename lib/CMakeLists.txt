file(GLOB built_in CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/layouts/*.json ${PROJECT_SOURCE_DIR}/data/presets/*.json
     ${PROJECT_SOURCE_DIR}/data/hands/*.json ${PROJECT_SOURCE_DIR}/data/markers/*.json
     ${PROJECT_SOURCE_DIR}/data/trackers/*.json ${PROJECT_SOURCE_DIR}/data/prior/cmu.json
     ${PROJECT_SOURCE_DIR}/data/depth/network.txt ${PROJECT_SOURCE_DIR}/data/faces/map.json
     posebake/preview/page/*)

# The systems' own headers define macros with everyday names, so the files that include them stay apart.
posebake_layer(core USES FastFloat::fast_float posebake::utfcpp APART platform/)
target_include_directories(posebake_core PUBLIC . include)
target_link_libraries(posebake_core PUBLIC Eigen3::Eigen fmt::fmt Threads::Threads)
if(WIN32)
  target_link_libraries(posebake_core PRIVATE winmm)
  target_compile_definitions(posebake_core PUBLIC WIN32_LEAN_AND_MEAN NOMINMAX _WIN32_WINNT=0x0A00)
else()
  target_link_libraries(posebake_core PRIVATE Iconv::Iconv)
endif()
target_compile_features(posebake_core PUBLIC cxx_std_20)
target_precompile_headers(posebake_core PRIVATE <Eigen/Geometry> <fmt/format.h> <filesystem> <optional> <span>)
posebake_embed(posebake_core ${built_in})
file(CONFIGURE OUTPUT generated/version.inc CONTENT "return \"@PROJECT_VERSION@\";\n")

posebake_layer(kinematics NEEDS core)
posebake_layer(face NEEDS kinematics COLD "names|repertoire|translate|landmarks|gaze")
# Following comparisons leads the fuzzer to keywords. Outside the formats it would only cost time.
posebake_layer(formats NEEDS face
               USES FastFloat::fast_float nlohmann_json::nlohmann_json simdjson::simdjson ZLIB::ZLIB posebake::stb
                    posebake::minizip posebake::rapidjson posebake::utfcpp
               OPTIONS $<$<BOOL:${POSEBAKE_SANITIZE}>:-fsanitize-coverage=trace-cmp>
               APART json/|tree/
               COLD "frame_(files|folder|probe)|gltf/|fbx/|rigs/|zip|poses/npz|vmc/|mmd/(model|morphs|pmx)|io/(json|companion|image|places|read_log)|layout|tracker|marker_set|_formats|table/(header|columns|joint_list)")
posebake_layer(interpret NEEDS formats)
posebake_layer(fit NEEDS kinematics)
posebake_layer(fuse NEEDS fit)
posebake_layer(analyse NEEDS fit)
posebake_layer(solve NEEDS fit)
posebake_layer(retarget NEEDS fit)
posebake_layer(edit NEEDS retarget face)
posebake_layer(measure NEEDS face)
posebake_layer(preview NEEDS measure formats USES posebake::stb posebake::gif posebake_font nlohmann_json::nlohmann_json)
posebake_layer(stream NEEDS formats USES posebake::asio COLD udp)
posebake_layer(pipeline NEEDS stream interpret fuse analyse solve edit preview USES nlohmann_json::nlohmann_json COLD .)

# The one library that others link. It is shared so that they need none of its dependencies' packages.
file(GLOB sources CONFIGURE_DEPENDS posebake/api/*.cpp)
add_library(posebake_library SHARED)
posebake_sources(posebake_library api COLD FILES ${sources})
add_library(posebake::posebake ALIAS posebake_library)
target_include_directories(posebake_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(posebake_library PRIVATE posebake_pipeline ZLIB::ZLIB)
target_compile_features(posebake_library PUBLIC cxx_std_20)
# Its interface only grows, so it keeps the name under which programs were first linked to it.
set_target_properties(posebake_library PROPERTIES OUTPUT_NAME posebake EXPORT_NAME posebake
                      VERSION ${PROJECT_VERSION} SOVERSION 0.1
                      DEFINE_SYMBOL POSEBAKE_EXPORTS)
posebake_compile_options(posebake_library)
target_link_options(posebake_library PRIVATE
                    "$<$<PLATFORM_ID:Linux>:-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map>")
