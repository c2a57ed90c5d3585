file(GLOB built_in CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/layouts/*.json ${PROJECT_SOURCE_DIR}/data/presets/*.json
     posebake/preview/page/*)

posebake_layer(core USES FastFloat::fast_float)
target_include_directories(posebake_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(posebake_core PUBLIC Eigen3::Eigen fmt::fmt Threads::Threads $<TARGET_NAME_IF_EXISTS:Iconv::Iconv>
                      $<$<BOOL:${WIN32}>:ws2_32>)
target_compile_features(posebake_core PUBLIC cxx_std_20)
target_precompile_headers(posebake_core PRIVATE <Eigen/Geometry> <fmt/core.h> <filesystem> <optional> <span>)
posebake_embed(posebake_core ${built_in})
file(CONFIGURE OUTPUT generated/version.inc CONTENT "return \"@PROJECT_VERSION@\";\n")

posebake_layer(kinematics NEEDS core)
posebake_layer(formats NEEDS kinematics USES FastFloat::fast_float nlohmann_json::nlohmann_json simdjson::simdjson ZLIB::ZLIB)
posebake_layer(clean NEEDS kinematics)
posebake_layer(solve NEEDS kinematics)
posebake_layer(retarget NEEDS kinematics)
posebake_layer(measure NEEDS kinematics)
posebake_layer(preview NEEDS measure USES stb::stb nlohmann_json::nlohmann_json)
posebake_layer(stream NEEDS formats)
posebake_layer(pipeline NEEDS stream clean solve retarget preview USES nlohmann_json::nlohmann_json)
