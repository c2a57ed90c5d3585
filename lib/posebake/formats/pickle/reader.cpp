#include "posebake/formats/pickle/reader.hpp"

#include <zlib.h>

#include "posebake/formats/numpy/zip.hpp"
#include "posebake/formats/pickle/objects.hpp"

namespace posebake {
namespace {

using namespace std::string_view_literals;

/// The compressors that joblib offers besides zlib and gzip, by their first bytes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kOtherCompressors{
    {{"BZh", "bz2"}, {"\xfd\x37zXZ", "xz"}, {"\x5d\0\0"sv, "lzma"}, {"\x04\x22\x4d\x18", "lz4"}}};

bool is_torch_archive(std::string_view head) {
  return head.starts_with("PK\x03\x04") && head.substr(0, 512).find("data.pkl") != std::string_view::npos;
}

/// Protocols 0 and 1 state no number, so they are known by how a dictionary, a list or an array starts.
bool is_plain_pickle(std::string_view head) {
  constexpr std::array kOldStarts{"(dp"sv,  "(lp"sv,     "}q\0"sv,           "}q\1"sv,       "]q\0"sv,
                                  "]q\1"sv, "cnumpy."sv, "ccollections\n"sv, "ccopy_reg\n"sv};
  return (head.size() > 1 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5) ||
         std::ranges::any_of(kOldStarts, [&](std::string_view start) { return head.starts_with(start); });
}

/// Up to `most` bytes of a zlib or gzip stream, and whether it ended soundly there.
std::pair<std::string, bool> inflated_stream(std::string_view packed, std::size_t most) {
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  constexpr std::size_t kStepBytes = std::size_t{1} << 15U;
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));  // NOLINT: zlib only reads it.
  stream.avail_in = static_cast<uInt>(packed.size());
  int status = inflateInit2(&stream, kZlibOrGzip);
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  std::string bytes;
  std::array<char, kStepBytes> step{};
  while (status == Z_OK && bytes.size() < most) {
    const std::size_t wanted = std::min(most - bytes.size(), kStepBytes);
    stream.next_out = reinterpret_cast<Bytef*>(step.data());
    stream.avail_out = static_cast<uInt>(wanted);
    status = inflate(&stream, Z_NO_FLUSH);
    bytes.append(step.data(), wanted - stream.avail_out);
  }
  return {std::move(bytes), status == Z_STREAM_END};
}

bool is_compressed_pickle(std::string_view head) {
  return (head.starts_with('\x78') || head.starts_with("\x1f\x8b")) &&
         is_plain_pickle(inflated_stream(head, 16).first);
}

Value open_torch_archive(Input& input, ValueTree& tree) {
  const std::vector<ZipMember> members = zip_members(input, kMaxTorchMembers);
  const auto content = std::ranges::find_if(
      members, [](const ZipMember& member) { return member.name.ends_with("data.pkl"); });
  if (content == members.end()) fail("is a ZIP archive without a data.pkl");
  const std::string folder = content->name.substr(0, content->name.rfind('.')) + '/';
  PickleReader reader(tree, std::max<std::size_t>(input.size(), input.window().size()));
  for (const ZipMember& member : members) {
    if (!member.name.starts_with(folder)) continue;
    // Tensors may share a storage.
    reader.storages[member.name.substr(folder.size())] = [member, &tree,
                                                          bytes = std::make_shared<std::string_view>()] {
      return bytes->empty() ? *bytes = tree.keep(member.unpack(member.size)) : *bytes;
    };
  }
  return reader.read(tree.keep(content->unpack(content->size)));
}

}  // namespace

bool is_pickle(std::string_view head) {
  return is_plain_pickle(head) || is_torch_archive(head) || is_compressed_pickle(head);
}

void refuse_other_compressors(std::string_view head) {
  for (const auto& [start, name] : kOtherCompressors) {
    if (head.starts_with(start) && is_binary(head))
      fail("is compressed with {}; unpack it, or if joblib wrote it, save it with compress=3", name);
  }
}

Value pickle_value(std::string_view bytes, ValueTree& tree) {
  return PickleReader(tree, bytes.size()).read(bytes);
}

Value open_pickle(Input& input, ValueTree& tree) {
  if (is_torch_archive(input.window())) return open_torch_archive(input, tree);
  input.limit_size(kMaxInflatedBytes);
  if (!is_compressed_pickle(input.window())) return pickle_value(input.rest(), tree);
  const std::string_view packed = input.rest();
  const std::size_t most = most_inflated_bytes(packed.size());
  auto [bytes, is_whole] = inflated_stream(packed, most + 1);
  if (bytes.size() > most)
    fail("would inflate past the limit of {} GiB, and {} times its packed size", kMaxInflatedBytes >> 30U,
         kMaxInflation);
  if (!is_whole)
    fail("is truncated or damaged: its compressed stream breaks off after {} bytes", bytes.size());
  return pickle_value(tree.keep(std::move(bytes)), tree);
}

}  // namespace posebake
