// Small helpers for UTF-8 text. None depends on the locale.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace posebake {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& words, std::string_view separator = ", ");

/// "1 frame", "2 frames".
std::string counted(long count, std::string_view noun);

/// A user's text in quotes for a one-line message: cut short, without control characters or bad UTF-8.
std::string quote(std::string_view text);

/// `text` with "?" for each control character and each byte that is not UTF-8.
std::string printable(std::string_view text);
bool is_utf8(std::string_view text);

/// Little-endian, as a PMX has it. Nothing if half of a surrogate pair stands alone.
std::optional<std::string> from_utf16(std::string_view bytes);

/// The whole of `text` as a number. Takes a leading plus sign, exponents, "nan" and "inf".
std::optional<double> parse_number(std::string_view text);

/// Paths are UTF-8 in messages and on the command line, on Windows too.
std::string to_utf8(const std::filesystem::path& path);
std::filesystem::path to_path(std::string_view utf8);

/// In any letter case. `extension` is in small letters, with its dot.
bool has_extension(const std::filesystem::path& path, std::string_view extension);

}  // namespace posebake
