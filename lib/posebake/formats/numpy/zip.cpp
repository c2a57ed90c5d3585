#include "posebake/formats/numpy/zip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/binary.hpp"

namespace posebake {
namespace {

constexpr std::uint32_t kSeeZip64 = 0xFFFFFFFF;

ByteReader reader_at(std::string_view archive, std::uint64_t place) {
  ByteReader in(archive);
  in.skip(place);
  return in;
}

/// `in` stands after the signature of an entry of the central directory.
ZipMember read_entry(ByteReader& in, std::string_view archive) {
  in.skip(6);
  const int method = in.get<std::uint16_t>();
  in.skip(4);
  ZipMember member{.is_deflated = method == Z_DEFLATED, .checksum = in.get<std::uint32_t>()};
  std::uint64_t packed_size = in.get<std::uint32_t>();
  member.size = in.get<std::uint32_t>();
  const std::array lengths{in.get<std::uint16_t>(), in.get<std::uint16_t>(),
                           in.get<std::uint16_t>()};  // Name, extras, comment.
  in.skip(8);
  std::uint64_t place = in.get<std::uint32_t>();
  member.name = in.take(lengths[0]);
  if (method != 0 && method != Z_DEFLATED)
    fail("its member {} is packed by method {}, not by deflate", quote(member.name), method);
  for (ByteReader extras(in.take(lengths[1])); extras.left() >= 4;) {
    const bool is_zip64 = extras.get<std::uint16_t>() == 1;
    ByteReader extra(extras.take(extras.get<std::uint16_t>()));
    for (std::uint64_t* value : {&member.size, &packed_size, &place}) {
      if (is_zip64 && *value == kSeeZip64) *value = extra.get<std::uint64_t>();
    }
  }
  in.skip(lengths[2]);

  ByteReader local = reader_at(archive, place);
  local.skip(26);
  const std::size_t name_length = local.get<std::uint16_t>();
  local.skip(name_length + local.get<std::uint16_t>());
  member.packed = local.take(packed_size);
  return member;
}

std::string inflated(std::string_view packed, std::uint64_t count) {
  constexpr std::size_t kStep = std::size_t{1} << 20U;
  z_stream stream{};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(std::min<std::size_t>(packed.size(), kSeeZip64));
  std::string bytes;
  for (int status = Z_OK; status == Z_OK && bytes.size() < count;) {
    const std::size_t done = bytes.size();
    bytes.resize(std::min<std::uint64_t>(count, done + kStep));
    stream.next_out = reinterpret_cast<Bytef*>(&bytes[done]);
    stream.avail_out = static_cast<uInt>(bytes.size() - done);
    status = inflate(&stream, Z_NO_FLUSH);
    bytes.erase(bytes.end() - stream.avail_out, bytes.end());
  }
  return bytes;
}

}  // namespace

std::string ZipMember::unpack(std::uint64_t count) const {
  count = std::min(count, size);
  if (count > kMaxInflatedBytes || count > kMaxInflation * (packed.size() + 100'000)) {
    fail("its member {} would inflate to {} bytes; the limit is {} GiB, and {} times its packed size",
         quote(name), count, kMaxInflatedBytes >> 30U, kMaxInflation);
  }
  std::string bytes = is_deflated ? inflated(packed, count) : std::string(packed.substr(0, count));
  if (bytes.size() < count ||
      (count == size && crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != checksum)) {
    fail("its member {} is damaged", quote(name));
  }
  return bytes;
}

std::vector<ZipMember> zip_members(std::string_view archive) {
  const std::size_t end = archive.rfind("PK\x05\x06");
  if (end == std::string_view::npos) fail("is truncated: the ZIP archive has no directory");
  std::uint64_t directory = reader_at(archive, end + 16).get<std::uint32_t>();
  if (directory == kSeeZip64)
    directory = reader_at(archive, archive.rfind("PK\x06\x06") + 48).get<std::uint64_t>();
  std::vector<ZipMember> members;
  for (ByteReader in = reader_at(archive, directory); in.take(4) == "PK\x01\x02";) {
    if (members.size() == kMaxBones) fail("has more members than the limit of {}", kMaxBones);
    members.push_back(read_entry(in, archive));
  }
  return members;
}

}  // namespace posebake
