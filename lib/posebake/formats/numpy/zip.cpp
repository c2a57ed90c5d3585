#include "posebake/formats/numpy/zip.hpp"

#include <unzip.h>

#include <algorithm>

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"

namespace posebake {
namespace {

/// minizip's handle of an archive, which it reads as if it were a file.
class OpenArchive {
 public:
  explicit OpenArchive(std::string_view bytes) : bytes_(bytes) {
    zlib_filefunc64_def file{};
    file.opaque = this;
    file.zopen64_file = [](void* self, const void*, int) { return self; };
    file.zread_file = [](void* self, void*, void* out, uLong size) { return of(self).read(out, size); };
    file.ztell64_file = [](void* self, void*) -> ZPOS64_T { return of(self).place_; };
    file.zseek64_file = [](void* self, void*, ZPOS64_T by, int from) { return of(self).seek(by, from); };
    file.zclose_file = file.zerror_file = [](void*, void*) { return 0; };
    handle_ = unzOpen2_64("", &file);
    if (handle_ == nullptr) fail("is truncated or damaged: the ZIP archive has no valid directory");
  }
  ~OpenArchive() { unzClose(handle_); }
  OpenArchive(const OpenArchive&) = delete;
  OpenArchive& operator=(const OpenArchive&) = delete;

  unzFile handle() const { return handle_; }

 private:
  static OpenArchive& of(void* self) { return *static_cast<OpenArchive*>(self); }

  uLong read(void* out, uLong size) {
    const std::size_t count = bytes_.copy(static_cast<char*>(out), size, place_);
    place_ += count;
    return static_cast<uLong>(count);
  }

  long seek(ZPOS64_T by, int from) {
    if (from != ZLIB_FILEFUNC_SEEK_SET) by += from == ZLIB_FILEFUNC_SEEK_END ? bytes_.size() : place_;
    if (by > bytes_.size()) return -1;
    place_ = by;
    return 0;
  }

  std::string_view bytes_;
  std::size_t place_ = 0;
  unzFile handle_ = nullptr;
};

}  // namespace

std::string ZipMember::unpack(std::uint64_t count) const {
  count = std::min(count, size);
  if (count > kMaxInflatedBytes || count > kMaxInflation * (packed_size + 100'000)) {
    fail("its member {} would inflate to {} bytes; the limit is {} GiB, and {} times its packed size",
         quote(name), count, kMaxInflatedBytes >> 30U, kMaxInflation);
  }
  constexpr std::size_t kStepBytes = std::size_t{1} << 20U;
  const OpenArchive zip(archive);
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

std::vector<ZipMember> zip_members(std::string_view archive) {
  const OpenArchive zip(archive);
  std::vector<ZipMember> members;
  std::string name(UINT16_MAX, '\0');
  for (int status = unzGoToFirstFile(zip.handle()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(zip.handle())) {
    if (members.size() == kMaxBones) fail("has more members than the limit of {}", kMaxBones);
    unz_file_info64 info{};
    if (status != UNZ_OK || unzGetCurrentFileInfo64(zip.handle(), &info, name.data(), UINT16_MAX, nullptr, 0,
                                                    nullptr, 0) != UNZ_OK)
      fail("is truncated or damaged: entry {} of the ZIP archive's directory cannot be read",
           members.size() + 1);
    members.push_back({name.substr(0, info.size_filename), info.uncompressed_size,
                       std::min<std::uint64_t>(info.compressed_size, archive.size()), archive,
                       unzGetOffset64(zip.handle())});
    if (info.compression_method != 0 && info.compression_method != Z_DEFLATED)
      fail("its member {} is packed by method {}, not by deflate", quote(members.back().name),
           info.compression_method);
  }
  return members;
}

}  // namespace posebake
