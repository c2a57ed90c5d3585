#include "posebake/formats/io/companion.hpp"

#include <algorithm>
#include <fstream>

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

/// Models are made on Windows, where the letter case of a path does not matter.
fs::path in_any_case(fs::path folder, const fs::path& relative) {
  for (fs::path part : relative) {
    std::error_code missing;
    if (!fs::exists(folder / part, missing)) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
        if (lowercase(to_utf8(entry.path().filename())) == lowercase(to_utf8(part)))
          part = entry.path().filename();
      }
    }
    folder /= part;
  }
  return folder;
}

}  // namespace

std::optional<std::string> read_companion(const fs::path& folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const fs::path relative = to_path(printable(name)).lexically_normal();
  if (folder.empty() || relative.empty() || relative.has_root_path() || *relative.begin() == "..")
    return std::nullopt;
  const fs::path path = in_any_case(folder, relative);
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(path, missing);
  if (missing) return std::nullopt;
  if (size > kMaxModelBytes) fail("{} has {} bytes; the limit is {}", quote(name), size, kMaxModelBytes);
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) return std::nullopt;
  return bytes;
}

fs::path folder_of(const fs::path& file) { return file.empty() ? file : fs::absolute(file).parent_path(); }

}  // namespace posebake
