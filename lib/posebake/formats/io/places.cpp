#include "posebake/formats/io/places.hpp"

#include <fmt/format.h>

#include "posebake/core/platform/system.hpp"

namespace posebake {

namespace fs = std::filesystem;

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code failure;
  if (fs::equivalent(a, b, failure)) return true;
  return comparable_name(real_path(a)) == comparable_name(real_path(b));
}

fs::path real_path(const fs::path& path) {
  fs::path absolute = fs::absolute(path.empty() ? "." : path);
  if (std::optional<fs::path> real = resolved(absolute)) return std::move(*real);
  if (!absolute.has_relative_path()) return absolute;
  const fs::path whole = (real_path(absolute.parent_path()) / absolute.filename()).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

fs::path free_name(const fs::path& wanted) {
  fs::path path = wanted;
  std::error_code unknown;
  for (int number = 2; exists(fs::symlink_status(path, unknown)); ++number)
    path.replace_filename(
        wanted.stem().concat(fmt::format("-{}", number)).concat(wanted.extension().native()));
  return path;
}

}  // namespace posebake
