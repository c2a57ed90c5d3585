#include "posebake/formats/joints/layout.hpp"

#include "posebake/core/built_in.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"

namespace posebake {

Layout parse_layout(std::string_view json, const std::string& file) {
  const Json document = parse_json(json, file);
  check_version(document, 1, file);
  Layout layout{.name = document.at("name"), .description = document.at("description")};
  for (const Json& joint : document.at("joints")) {
    layout.joints.push_back({joint.at("name"), point_named(joint.value("point", ""))});
  }
  return layout;
}

const std::vector<Layout>& built_in_layouts() {
  static const std::vector<Layout> layouts = [] {
    std::vector<Layout> all;
    for (const BuiltInFile& file : built_in_files("layouts"))
      all.push_back(parse_layout(file.text, std::string(file.name)));
    return all;
  }();
  return layouts;
}

const Layout* built_in_layout(std::string_view name) {
  for (const Layout& layout : built_in_layouts()) {
    if (layout.name == name) return &layout;
  }
  return nullptr;
}

}  // namespace posebake
