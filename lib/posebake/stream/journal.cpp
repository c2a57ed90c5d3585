#include "posebake/stream/journal.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/input.hpp"
#include "posebake/formats/io/places.hpp"
#include "posebake/formats/vmc/writer.hpp"

namespace posebake {

namespace fs = std::filesystem;

Journal::Journal(const fs::path& output) {
  std::error_code unknown;
  const bool is_stream = output == "-" || fs::is_other(output, unknown);
  beside_ = is_stream ? fs::temp_directory_path() / "posebake" : output;
  path_ = free_name(fs::path(beside_).replace_extension(".unfinished.vmc"));
  file_ = open_file(path_, OpenMode::CreatePrivate);
  if (!file_) fail_at({to_utf8(path_)}, "cannot be written: {}", last_system_error());
}

void Journal::add(std::span<const OscMessage> messages, double arrival) {
  unwritten_ += replay_lines(messages, arrival);
  if (unwritten_.empty() || !failure_.empty()) return;
  if (std::fwrite(unwritten_.data(), 1, unwritten_.size(), file_.get()) != unwritten_.size() ||
      std::fflush(file_.get()) != 0) {
    failure_ = last_system_error();
    return;
  }
  written_bytes_ += unwritten_.size();
  unwritten_.clear();
}

void Journal::copy_to(Sink& out) const {
  if (std::uintmax_t left = written_bytes_; left > 0) {
    Input file(path_);
    do {
      const std::string_view block = file.window().substr(0, left);
      out.write(block);
      left -= block.size();
      file.consume(block.size());
    } while (left > 0 && file.extend());
    if (left > 0) fail_at(file.at(), "is truncated: another program has changed it");
  }
  out.write(unwritten_);
}

void Journal::keep() {
  file_.reset();
  if (!failure_.empty()) return;
  const fs::path kept = free_name(fs::path(beside_).replace_extension(".recorded.vmc"));
  std::error_code failure;
  fs::rename(path_, kept, failure);
  if (!failure) path_ = kept;
}

void Journal::discard() {
  file_.reset();
  std::error_code ignored;
  fs::remove(path_, ignored);
}

}  // namespace posebake
