#include <fmt/ranges.h>
#include <utf8.h>
#include <zip.h>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/poses/arrays.hpp"
#include "posebake/formats/poses/npz.hpp"

namespace posebake {
namespace {

/// An .npz in memory. Its members are stored, as numpy.savez does it, so no version of zlib changes a byte.
class NpzDraft {
 public:
  using Sizes = std::vector<std::size_t>;

  NpzDraft() {
    zlib_filefunc64_def file{};
    file.opaque = this;
    file.zopen64_file = [](void* self, const void*, int) { return self; };
    file.zwrite_file = [](void* self, void*, const void* in, uLong size) { return of(self).write(in, size); };
    file.ztell64_file = [](void* self, void*) -> ZPOS64_T { return of(self).place_; };
    file.zseek64_file = [](void* self, void*, ZPOS64_T by, int from) { return of(self).seek(by, from); };
    file.zclose_file = file.zerror_file = [](void*, void*) { return 0; };
    handle_ = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &file);
    check(handle_ != nullptr);
  }
  ~NpzDraft() { zipClose(handle_, nullptr); }
  NpzDraft(const NpzDraft&) = delete;
  NpzDraft& operator=(const NpzDraft&) = delete;

  template <class Number>
  void add(std::string_view name, const Sizes& shape, const std::vector<Number>& numbers) {
    add_bytes(name, fmt::format("<{}{}", std::is_integral_v<Number> ? 'i' : 'f', sizeof(Number)), shape,
              {reinterpret_cast<const char*>(numbers.data()), sizeof(Number) * numbers.size()});
  }

  /// NumPy holds texts as UTF-32 of one width, which needs no pickle.
  void add_texts(std::string_view name, const std::vector<std::string>& texts) {
    std::vector<std::u32string> wide;
    std::size_t width = 1;
    for (const std::string& text : texts) {
      wide.push_back(utf8::utf8to32(is_utf8(text) ? text : printable(text)));
      width = std::max(width, wide.back().size());
    }
    std::u32string all;
    for (const std::u32string& text : wide) all.append(text).append(width - text.size(), U'\0');
    add_bytes(name, fmt::format("<U{}", width), {texts.size()},
              {reinterpret_cast<const char*>(all.data()), sizeof(char32_t) * all.size()});
  }

  std::string_view finish() {
    check(zipClose(std::exchange(handle_, nullptr), nullptr) == ZIP_OK);
    return bytes_;
  }

 private:
  static NpzDraft& of(void* self) { return *static_cast<NpzDraft*>(self); }

  /// In memory, nothing else makes minizip fail.
  static void check(bool is_done) {
    if (!is_done) throw std::bad_alloc();
  }

  uLong write(const void* in, uLong size) try {
    bytes_.replace(place_, size, static_cast<const char*>(in), size);
    place_ += size;
    return size;
  } catch (const std::bad_alloc&) {
    return 0;
  }

  long seek(ZPOS64_T by, int from) {
    place_ = by + (from == ZLIB_FILEFUNC_SEEK_SET   ? 0
                   : from == ZLIB_FILEFUNC_SEEK_END ? bytes_.size()
                                                    : place_);
    return 0;
  }

  void add_bytes(std::string_view name, const std::string& type, const Sizes& shape, std::string_view data) {
    constexpr std::string_view kMagic("\x93NUMPY\x01\x00", 8);
    constexpr std::size_t kAlignment = 64;
    std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                                     fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    header.append(kAlignment - 1 - (kMagic.size() + 2 + header.size()) % kAlignment, ' ') += '\n';
    ByteWriter start{std::string(kMagic)};
    start.put(static_cast<std::uint16_t>(header.size()));
    start.bytes += header;
    if (start.bytes.size() + data.size() > kMaxInflatedBytes)
      fail("its array {} would have over {} GiB; write parts of the take with --frames", name,
           kMaxInflatedBytes >> 30U);

    zip_fileinfo info{};
    info.tmz_date.tm_mday = 1;
    info.tmz_date.tm_year = 1980;  // The earliest that a ZIP can hold, as NumPy writes it.
    check(zipOpenNewFileInZip(handle_, fmt::format("{}.npy", name).c_str(), &info, nullptr, 0, nullptr, 0,
                              nullptr, 0, 0) == ZIP_OK);
    for (const std::string_view part : {std::string_view(start.bytes), data})
      check(part.empty() ||
            zipWriteInFileInZip(handle_, part.data(), static_cast<unsigned>(part.size())) == ZIP_OK);
    check(zipCloseFileInZip(handle_) == ZIP_OK);
  }

  std::string bytes_;
  std::size_t place_ = 0;
  zipFile handle_ = nullptr;
};

}  // namespace

void write_pose_npz(const WriteJob& job) {
  const Motion& motion = job.motion;
  const Skeleton& skeleton = motion.skeleton;
  std::vector<std::string> names;
  std::vector<std::int32_t> parents;
  std::vector<float> offsets;
  std::vector<float> tips;
  for (const Bone bone : skeleton.bones()) {
    names.push_back(name_of(bone));
    parents.push_back(bone == Bone::Hips ? -1 : index_of(parent_of(bone)));
    offsets.insert(offsets.end(), skeleton.offset[bone].begin(), skeleton.offset[bone].end());
    tips.insert(tips.end(), skeleton.tip[bone].begin(), skeleton.tip[bone].end());
  }
  const std::size_t frames = motion.hips.size();
  const std::size_t bones = names.size();

  NpzDraft npz;
  npz.add(kPoseNpzMark, {}, std::vector<std::int32_t>{kPoseNpzVersion});
  npz.add("fps", {}, std::vector{motion.fps});
  npz.add_texts("names", names);
  npz.add("parents", {bones}, parents);
  npz.add("offsets", {bones, 3}, offsets);
  npz.add("tips", {bones, 3}, tips);
  npz.add("positions", {frames, bones, 3}, flat_positions(motion));
  npz.add("rotations", {frames, bones, 4}, flat_rotations(motion));
  npz.add_texts("expression_names", motion.expression_names);
  npz.add("expressions", {frames, motion.expression_names.size()}, flat_expressions(motion));
  if (!motion.gaze.empty()) npz.add("gaze", {frames, 4}, flat_gaze(motion));
  job.out.write(npz.finish());
}

}  // namespace posebake
