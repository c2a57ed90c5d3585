#include "posebake/formats/io/video.hpp"

#include <algorithm>

#include "posebake/core/error.hpp"
#include "posebake/core/text.hpp"

namespace posebake {
namespace {

/// MPEG's transport stream has no header, but a mark in each of its packets.
bool is_transport_stream(std::string_view head, std::size_t first, std::size_t packet_bytes) {
  constexpr std::size_t kPackets = 8;
  for (std::size_t at = first; at < kPackets * packet_bytes; at += packet_bytes) {
    if (at >= head.size() || head[at] != 'G') return false;
  }
  // Rows of text may all start with a G, but have no zero bytes.
  return head.substr(0, packet_bytes).find('\0') != std::string_view::npos;
}

bool is_video(std::string_view head) {
  using std::string_view_literals::operator""sv;
  const auto has = [&](std::size_t at, std::string_view mark) {
    return at < head.size() && head.substr(at).starts_with(mark);
  };
  const auto has_any = [&](std::size_t at, std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(marks, [&](std::string_view mark) { return has(at, mark); });
  };
  // MP4 and QuickTime start with the size of a box. Photographs and sound come in such boxes too.
  if (has(0, "\0"sv) && has(4, "ftyp")) return !has_any(8, {"heic", "heix", "mif1", "avif", "M4A ", "crx "});
  if (has(0, "\0"sv) && has_any(4, {"moov", "mdat", "wide"})) return true;
  // These are Matroska and WebM, WMV, Flash, and MPEG's program stream.
  if (has_any(0, {"\x1A\x45\xDF\xA3", "\x30\x26\xB2\x75\x8E\x66\xCF\x11", "FLV\x01", "\0\0\1\xBA"sv}))
    return true;
  if (has(0, "OggS")) return head.substr(0, 512).find("\x80theora") != std::string_view::npos;
  return (has(0, "RIFF") && has(8, "AVI ")) || is_transport_stream(head, 0, 188) ||
         is_transport_stream(head, 4, 192);
}

/// A file's name as one word of a command. Every shell takes double quotes, but some expand what is in them.
std::string command_word(std::string name) {
  if (name.starts_with('-')) name.insert(0, "./");
  if (name.find_first_of("$`\"!") == std::string::npos)
    return name.find_first_of(" &|;<>()[]{}*?#~'\\^,=") == std::string::npos ? name : '"' + name + '"';
  std::string word = "'";
  for (const char c : name) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + '\'';
}

}  // namespace

void refuse_video(std::string_view head, const std::string& name) {
  if (!is_video(head)) return;
  const std::string video = name == "standard input" ? "dance.mp4" : name;
  const auto with = [&](const char* extension) {
    return command_word(to_utf8(to_path(video).replace_extension(extension)));
  };
  fail_at({name},
          "is a video, which must be tracked first; with ./apps/python in a checkout of posebake, run: "
          "pip install \"./apps/python[video]\" && posebake-track {0} -o {1} && "
          "posebake convert {1} --avatar me.vrm -o {2}",
          command_word(video), with(".json"), with(".vrma"));
}

}  // namespace posebake
