#include "posebake/formats/io/input.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "posebake/core/progress.hpp"
#include "posebake/core/text.hpp"

namespace posebake {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{1} << 17U;

/// Whether the first characters are ASCII in UTF-16, with the zero byte of each at `zero_at`.
bool is_ascii_utf16(std::string_view bytes, std::size_t zero_at) {
  constexpr std::size_t kChecked = 16;
  if (bytes.size() < kChecked) return false;
  for (std::size_t at = 0; at < kChecked; ++at) {
    if ((bytes[at] == '\0') != (at % 2 == zero_at)) return false;
  }
  return true;
}

}  // namespace

Input::Input(const std::filesystem::path& path) : name_(path == "-" ? "standard input" : to_utf8(path)) {
  std::error_code unknown;
  if (path != "-") {
    path_ = path;
    const auto status = std::filesystem::status(path, unknown);
    if (status.type() == std::filesystem::file_type::not_found) fail_at(at(), "no such file");
    if (is_directory(status)) fail_at(at(), "is a folder, not a file");
    if (is_regular_file(status)) size_ = std::filesystem::file_size(path, unknown);
  }
  file_ = open_file(path, OpenMode::Read);
  if (!file_) fail_at(at(), "cannot be read: {}", last_system_error());
  extend();
  decode();
}

Input::Input(std::string name, std::string_view bytes)
    : name_(std::move(name)), size_(bytes.size()), buffer_(bytes), end_(bytes.size()) {
  decode();
}

void Input::decode() {
  const bool is_little = window().starts_with("\xFF\xFE") || is_ascii_utf16(window(), 1);
  if (is_little || window().starts_with("\xFE\xFF") || is_ascii_utf16(window(), 0)) {
    std::optional<std::string> text = from_utf16(rest(), is_little ? std::endian::little : std::endian::big);
    if (!text) fail_at(at(), "starts as UTF-16, but holds half of a surrogate pair");
    buffer_ = std::move(*text);
    end_ = buffer_.size();
  }
  if (window().starts_with("\xEF\xBB\xBF")) consume(3);
  if (trimmed(window()).empty() && !extend()) fail_at(at(), "is empty");
}

bool Input::extend() {
  if (!file_) return false;
  if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  if (buffer_.size() < end_ + kBlockBytes) buffer_.resize(end_ + kBlockBytes);

  const std::size_t count = std::fread(buffer_.data() + end_, 1, kBlockBytes, file_.get());
  if (std::ferror(file_.get()) != 0) fail_at(at(), "cannot be read: {}", last_system_error());
  bytes_read_ += count;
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

std::string decoded(std::string_view bytes) {
  if (is_utf8(bytes)) return std::string(bytes);
  return from_cp932(bytes).value_or(printable(bytes));
}

}  // namespace posebake
