#include "posebake/formats/numpy/zip.hpp"

#include <unzip.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"

namespace posebake {

/// minizip's handle of an archive, which it reads through a stream buffer.
class OpenArchive {
 public:
  explicit OpenArchive(std::unique_ptr<std::streambuf> bytes) : bytes_(std::move(bytes)) {
    size = static_cast<std::uint64_t>(
        std::max<std::streamoff>(0, bytes_->pubseekoff(0, std::ios::end, std::ios::in)));
    zlib_filefunc64_def file{};
    file.opaque = bytes_.get();
    file.zopen64_file = [](void* self, const void*, int) { return self; };
    file.zread_file = [](void* self, void*, void* out, uLong count) {
      return static_cast<uLong>(of(self).sgetn(static_cast<char*>(out), static_cast<std::streamsize>(count)));
    };
    file.ztell64_file = [](void* self, void*) {
      return static_cast<ZPOS64_T>(of(self).pubseekoff(0, std::ios::cur, std::ios::in));
    };
    file.zseek64_file = [](void* self, void*, ZPOS64_T by, int from) -> long {
      const auto start = from == ZLIB_FILEFUNC_SEEK_SET   ? std::ios::beg
                         : from == ZLIB_FILEFUNC_SEEK_END ? std::ios::end
                                                          : std::ios::cur;
      return by >> 62U != 0 || of(self).pubseekoff(static_cast<std::streamoff>(by), start, std::ios::in) < 0
                 ? -1
                 : 0;
    };
    file.zclose_file = file.zerror_file = [](void*, void*) { return 0; };
    handle_ = unzOpen2_64("", &file);
    if (handle_ == nullptr) fail("is truncated or damaged: the ZIP archive has no valid directory");
  }
  ~OpenArchive() { unzClose(handle_); }
  OpenArchive(const OpenArchive&) = delete;
  OpenArchive& operator=(const OpenArchive&) = delete;

  unzFile handle() const { return handle_; }

  std::uint64_t size = 0;
  std::uint64_t unpacked = 0;  ///< So far. Members may overlap, so a limit for each would not bound this.

 private:
  static std::streambuf& of(void* self) { return *static_cast<std::streambuf*>(self); }

  std::unique_ptr<std::streambuf> bytes_;
  unzFile handle_ = nullptr;
};

namespace {

void check_inflation(std::string_view what, std::uint64_t bytes, std::uint64_t packed_bytes) {
  if (bytes <= most_inflated_bytes(packed_bytes)) return;
  fail("{} would inflate to {} bytes; the limit is {} GiB, and {} times its packed size", what, bytes,
       kMaxInflatedBytes >> 30U, kMaxInflation);
}

}  // namespace

std::string ZipMember::unpack(std::uint64_t count) const {
  count = std::min(count, size);
  check_inflation("its member " + quote(name), count, packed_size);
  check_inflation("the archive", archive->unpacked += count, archive->size);
  constexpr std::size_t kStepBytes = std::size_t{1} << 20U;
  const OpenArchive& zip = *archive;
  bool is_sound = unzSetOffset64(zip.handle(), entry) == UNZ_OK && unzOpenCurrentFile(zip.handle()) == UNZ_OK;
  std::string bytes;
  while (is_sound && bytes.size() < count) {
    const std::size_t done = bytes.size();
    bytes.resize(std::min<std::uint64_t>(count, done + kStepBytes));
    const auto wanted = static_cast<int>(bytes.size() - done);
    is_sound = unzReadCurrentFile(zip.handle(), &bytes[done], wanted) == wanted;
  }
  // Closing a member that was read to its end compares its checksum.
  if (!is_sound || unzCloseCurrentFile(zip.handle()) != UNZ_OK) fail("its member {} is damaged", quote(name));
  return bytes;
}

std::vector<ZipMember> zip_members(Input& input, std::size_t most) {
  auto file = std::make_unique<std::filebuf>();
  const bool is_open = input.size() > input.window().size() &&
                       file->open(input.path(), std::ios::in | std::ios::binary) != nullptr;
  if (!is_open) input.limit_size(kMaxInflatedBytes);
  const auto archive = is_open ? std::make_shared<OpenArchive>(std::move(file))
                               : std::make_shared<OpenArchive>(std::make_unique<std::stringbuf>(
                                     std::string(input.rest()), std::ios::in));
  const OpenArchive& zip = *archive;
  std::vector<ZipMember> members;
  std::string name(UINT16_MAX, '\0');
  for (int status = unzGoToFirstFile(zip.handle()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(zip.handle())) {
    if (members.size() == most) fail("has more members than the limit of {}", most);
    unz_file_info64 info{};
    if (status != UNZ_OK || unzGetCurrentFileInfo64(zip.handle(), &info, name.data(), UINT16_MAX, nullptr, 0,
                                                    nullptr, 0) != UNZ_OK)
      fail("is truncated or damaged: entry {} of the ZIP archive's directory cannot be read",
           members.size() + 1);
    members.push_back({name.substr(0, info.size_filename), info.uncompressed_size,
                       std::min<std::uint64_t>(info.compressed_size, zip.size), archive,
                       unzGetOffset64(zip.handle())});
    if (info.compression_method != 0 && info.compression_method != Z_DEFLATED)
      fail("its member {} is packed by method {}, not by deflate", quote(members.back().name),
           info.compression_method);
  }
  return members;
}

}  // namespace posebake
