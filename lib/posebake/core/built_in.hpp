// Text files that are built into the program, so that it works from any folder.
#pragma once

#include <string_view>
#include <vector>

namespace posebake {

struct BuiltInFile {
  std::string_view folder;  ///< The last part of its source folder, such as "presets".
  std::string_view name;
  std::string_view text;

  std::string_view stem() const { return name.substr(0, name.rfind('.')); }
};

/// In the order of their names.
std::vector<BuiltInFile> built_in_files(std::string_view folder);

std::string_view version();

}  // namespace posebake
