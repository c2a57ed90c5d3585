#include "posebake/formats/io/input.hpp"

#include <rapidjson/encodedstream.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "posebake/core/progress.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/read_log.hpp"
#include "posebake/formats/io/video.hpp"

namespace posebake {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{1} << 17U;

/// An input's bytes as RapidJSON takes them. It consumes none, and gives zeros past the end.
struct InputBytes {
  using Ch = char;

  bool has_more() { return place < input.window().size() || input.extend(); }
  char Take() { return has_more() ? input.window()[place++] : '\0'; }
  const char* Peek4() const { return input.window().size() < 4 ? nullptr : input.window().data(); }

  Input& input;
  std::size_t place = 0;
};

struct Utf8Text {
  using Ch = char;

  void Put(char byte) { bytes += byte; }

  std::string bytes;
};

}  // namespace

Input::Input(const std::filesystem::path& path) {
  if (std::error_code unknown; path != "-" && is_directory(path, unknown)) {
    *this = Input(path, frame_files(path));
    return;
  }
  open(path);
  if (is_blank()) fail_at(at(), "is empty");
}

Input::Input(std::string name, std::string_view bytes)
    : name_(std::move(name)), size_(bytes.size()), buffer_(bytes), end_(bytes.size()) {
  decode();
  if (is_blank()) fail_at(at(), "is empty");
}

Input::Input(const std::filesystem::path& folder, FrameFiles files)
    : name_(to_utf8(folder)), path_(folder), files_(std::move(files)) {
  if (!is_folder()) fail_at(at(), "is a folder, and has no numbered file for each frame of a take");
  for (const FrameFile& frame : files_.frames) {
    std::error_code unknown;
    if (const std::uintmax_t bytes = file_size(frame.path, unknown); !unknown) size_ += bytes;
  }
}

std::optional<Input> Input::of_frame(const std::filesystem::path& file) {
  Input input;
  input.reports_progress_ = false;
  // Opening a pipe would wait for ever.
  if (std::error_code unknown; is_other(file, unknown)) fail_at({to_utf8(file)}, "is not a regular file");
  input.open(file);
  return input.is_blank() ? std::nullopt : std::optional(std::move(input));
}

void Input::open(const std::filesystem::path& path) {
  name_ = path == "-" ? "standard input" : to_utf8(path);
  std::error_code unknown;
  if (path != "-") {
    path_ = path;
    const auto status = std::filesystem::status(path, unknown);
    if (status.type() == std::filesystem::file_type::not_found) fail_at(at(), "no such file");
    if (is_regular_file(status)) size_ = std::filesystem::file_size(path, unknown);
    log_read(path);
  }
  file_ = open_file(path, OpenMode::Read);
  if (!file_) fail_at(at(), "cannot be read: {}", last_system_error());
  extend();
  decode();
}

bool Input::is_blank() { return trimmed(window()).empty() && !extend(); }

void Input::decode() {
  refuse_video(window(), name_);  // The start of an MP4 would pass for UTF-32.
  InputBytes bytes{*this};
  rapidjson::AutoUTFInputStream<unsigned, InputBytes> characters(bytes);
  has_byte_order_mark_ = characters.HasBOM();
  if (characters.GetType() == rapidjson::kUTF8) {
    consume(has_byte_order_mark_ ? 3 : 0);
  } else {
    Utf8Text text;
    while (characters.Peek() != 0 || bytes.has_more()) {
      if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(characters,
                                                                                             text))
        fail_at(at(), "is damaged UTF-16 or UTF-32, or binary data of no format that posebake reads");
    }
    buffer_ = std::move(text.bytes);
    end_ = buffer_.size();
  }
}

void Input::limit_size(std::uintmax_t most_bytes) {
  if (is_folder()) fail_at(at(), "is a folder, not a file");
  if (size_ > most_bytes) fail_at(at(), "has {} bytes; the limit is {}", size_, most_bytes);
  most_bytes_ = most_bytes;
}

bool Input::extend() {
  if (is_folder()) fail_at(at(), "is a folder, not a file");
  if (!file_) return false;
  if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  if (buffer_.size() < end_ + kBlockBytes) buffer_.resize(end_ + kBlockBytes);

  const std::size_t count = std::fread(buffer_.data() + end_, 1, kBlockBytes, file_.get());
  if (std::ferror(file_.get()) != 0) fail_at(at(), "cannot be read: {}", last_system_error());
  bytes_read_ += count;
  if (bytes_read_ > most_bytes_) fail_at(at(), "has more bytes than the limit of {}", most_bytes_);
  if (reports_progress_)
    report_progress("read", size_ > 0 ? static_cast<double>(bytes_read_) / static_cast<double>(size_) : 0);
  if (count < kBlockBytes) file_.reset();
  end_ += count;
  return count > 0;
}

std::string_view Input::rest() {
  while (extend()) continue;
  return window();
}

bool is_binary(std::string_view head) {
  head = head.substr(0, 512);
  return std::any_of(head.begin(), head.end(), [](char c) { return c >= 0 && c < ' ' && !is_space(c); });
}

std::string checked_name(std::string_view name) {
  if (!is_utf8(name)) fail("the name {} is not UTF-8; save the file again as UTF-8", quote(name));
  return std::string(name);
}

}  // namespace posebake
