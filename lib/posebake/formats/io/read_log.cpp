#include "posebake/formats/io/read_log.hpp"

#include <utility>

#include "posebake/core/platform/system.hpp"
#include "posebake/formats/io/places.hpp"

namespace posebake {
namespace {

thread_local ReadLog* current_log = nullptr;

}  // namespace

ReadLog::ReadLog(const Files& known) : previous_(std::exchange(current_log, this)) {
  for (const std::filesystem::path& file : known) log_read(file);
}

ReadLog::~ReadLog() { current_log = previous_; }

void log_read(const std::filesystem::path& file) {
  if (current_log != nullptr && current_log->files_.insert(absolute(file)).second)
    current_log->real_names_.insert(comparable_name(real_path(file)));
}

bool was_read(const std::filesystem::path& path) {
  std::error_code unknown;
  return current_log != nullptr && is_regular_file(path, unknown) &&
         current_log->real_names_.contains(comparable_name(real_path(path)));
}

}  // namespace posebake
