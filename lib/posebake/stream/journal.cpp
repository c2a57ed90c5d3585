#include "posebake/stream/journal.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/vmc/messages.hpp"
#include "posebake/formats/vmc/writer.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

/// Only what the listener reads, since a sender's other arguments and its name for the root could be
/// anything.
OscMessage essence_of(const OscMessage& message) {
  if (message.address == kVmcTime) return {message.address, "f", "", message.numbers};
  return {message.address, "sfffffff", message.address == kVmcRoot ? "root" : message.text, message.numbers};
}

}  // namespace

Journal::Journal(const fs::path& output) {
  std::error_code unknown;
  const bool is_stream = output == "-" || fs::is_other(output, unknown);
  const fs::path beside = is_stream ? fs::temp_directory_path() / "posebake" : output;
  for (int number = 1; path_.empty() || fs::exists(fs::symlink_status(path_, unknown)); ++number) {
    path_ = fs::path(beside).replace_extension(number == 1 ? ".unfinished.vmc"
                                                           : fmt::format(".unfinished-{}.vmc", number));
  }
  file_ = open_file(path_, OpenMode::Write);
  if (!file_) fail_at({to_utf8(path_)}, "cannot be written: {}", last_system_error());
}

void Journal::add(std::span<const OscMessage> messages, double arrival) {
  if (messages.empty() || !failure_.empty()) return;
  const std::string time_tag = vmc_time_tag(arrival);
  std::string lines;
  for (const OscMessage& message : messages) {
    append_vmc_line(lines, time_tag, essence_of(message));
    has_bones_ |= message.address == kVmcBone;
  }
  if (std::fwrite(lines.data(), 1, lines.size(), file_.get()) != lines.size() ||
      std::fflush(file_.get()) != 0)
    failure_ = last_system_error();
}

void Journal::discard() {
  file_.reset();
  std::error_code ignored;
  fs::remove(path_, ignored);
}

}  // namespace posebake
