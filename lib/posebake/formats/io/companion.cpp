#include "posebake/formats/io/companion.hpp"

#include <algorithm>
#include <fstream>

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/platform/system.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/places.hpp"
#include "posebake/formats/io/read_log.hpp"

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

std::optional<fs::path> find_companion(const fs::path& folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const fs::path relative = to_path(printable(name)).lexically_normal();
  if (folder.empty() || relative.empty() || relative.has_root_path() || *relative.begin() == "..")
    return std::nullopt;
  const fs::path path = in_any_case(folder, relative);
  std::optional<fs::path> real = resolved(path);
  if (std::error_code unknown;
      !real || !is_within(*real, real_path(folder)) || !is_regular_file(*real, unknown))
    return std::nullopt;
  log_read(path);
  return real;
}

std::optional<std::string> read_companion(const fs::path& folder, const std::string& name,
                                          std::size_t bytes_before) {
  const std::optional<fs::path> path = find_companion(folder, name);
  std::error_code unknown;
  const std::uintmax_t size = path ? fs::file_size(*path, unknown) : 0;
  if (!path || unknown) return std::nullopt;
  if (bytes_before + size > kMaxModelBytes)
    fail("{} has {} bytes; the limit for a model with its files is {}", quote(name), size, kMaxModelBytes);
  std::string bytes(size, '\0');
  if (!std::ifstream(*path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) return std::nullopt;
  return bytes;
}

fs::path folder_of(const fs::path& file) { return file.empty() ? file : fs::absolute(file).parent_path(); }

}  // namespace posebake
