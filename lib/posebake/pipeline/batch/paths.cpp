#include "posebake/pipeline/batch/paths.hpp"

#include <algorithm>
#include <array>

#include "posebake/core/error.hpp"
#include "posebake/core/platform/system.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/frame_files.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

bool is_real_folder(const fs::directory_entry& entry) {
  std::error_code unknown;
  return !entry.is_symlink(unknown) && entry.is_directory(unknown);
}

bool matches(std::string_view pattern, std::string_view name) {
  std::size_t star = std::string_view::npos;  // After the last "*", and how much of the name it has taken.
  std::size_t taken = 0;
  std::size_t at = 0;
  for (std::size_t place = 0; place < name.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      star = ++at;
      taken = place;
    } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == name[place])) {
      ++place;
      while (pattern[at] == '?' && place < name.size() &&
             (static_cast<unsigned char>(name[place]) & 0xC0U) == 0x80)
        ++place;
      ++at;
    } else if (star != std::string_view::npos) {
      at = star;
      place = ++taken;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

void expand(const fs::path& done, const fs::path::iterator& part, const fs::path::iterator& end,
            std::vector<fs::path>& found) {
  std::error_code unknown;
  if (part == end || part->empty()) {
    if (fs::exists(done, unknown)) found.push_back(done);
    return;
  }
  const std::string text = to_utf8(*part);
  if (!is_pattern(text)) return expand(done / *part, std::next(part), end, found);
  if (!done.empty() && !fs::is_directory(done, unknown)) return;
  if (text == "**") expand(done, std::next(part), end, found);
  for (const fs::directory_entry& entry : entries_of(done)) {
    const fs::path name = entry.path().filename();
    if (text == "**" && is_real_folder(entry)) expand(done / name, part, end, found);
    if (text != "**" && matches(comparable_name(*part), comparable_name(name)))
      expand(done / name, std::next(part), end, found);
  }
}

}  // namespace

std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : entries_of(folder)) {
    if (is_real_folder(entry)) {
      for (fs::path& file : files_below(entry.path())) files.push_back(std::move(file));
    } else if (std::error_code unknown; entry.is_regular_file(unknown)) {
      files.push_back(entry.path());
    }
  }
  return files;
}

bool is_pattern(std::string_view text) { return text.find_first_of("*?") != std::string_view::npos; }

Matches expand_pattern(const fs::path& pattern) {
  Matches result;
  // Cut from the end: joining the parts again would lose a slash of Windows' \\server\share.
  for (result.root = pattern; is_pattern(to_utf8(result.root));) result.root = result.root.parent_path();
  const auto part = std::find_if(pattern.begin(), pattern.end(),
                                 [](const fs::path& name) { return is_pattern(to_utf8(name)); });
  expand(result.root, part, pattern.end(), result.paths);
  return result;
}

std::string generic_name(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

void make_folder(const fs::path& folder) {
  std::error_code failure;
  if (!folder.empty()) fs::create_directories(folder, failure);
  if (failure) fail_at({to_utf8(folder)}, "the folder cannot be made: {}", describe(failure));
}

void for_each_block(const fs::path& file, const std::function<void(std::string_view)>& take) {
  const FileHandle handle = open_file(file, OpenMode::Read);
  std::array<char, 1U << 16U> block;
  for (std::size_t size = block.size(); size == block.size();) {
    size = handle ? std::fread(block.data(), 1, block.size(), handle.get()) : 0;
    if (!handle || std::ferror(handle.get()) != 0)
      fail_at({to_utf8(file)}, "cannot be read: {}", last_system_error());
    take({block.data(), size});
  }
}

}  // namespace posebake
