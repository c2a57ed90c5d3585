#include "posebake/core/built_in.hpp"

namespace posebake {

std::vector<BuiltInFile> built_in_files(std::string_view folder) {
  std::vector<BuiltInFile> files{
#include "built_in_files.inc"
  };
  std::erase_if(files, [&](const BuiltInFile& file) { return file.folder != folder; });
  return files;
}

std::string_view version() {
#include "version.inc"
}

}  // namespace posebake
