// A clip as bytes and back. One list of fields serves both ways, and does not compile while it leaves one
// out.
#include <zlib.h>

#include "posebake/api/clip_state.hpp"
#include "posebake/core/built_in.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/binary.hpp"

namespace posebake {
namespace {

/// With a ByteWriter it saves what it is given, and with a ByteReader it fills that in.
template <class Bytes>
class ClipFields {
 public:
  explicit ClipFields(Bytes& bytes) : bytes_(bytes) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (pass(fields), ...);
  }

 private:
  static constexpr bool kReads = std::is_same_v<Bytes, ByteReader>;

  template <class Number>
  requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  void pass(Number& number) {
    if constexpr (kReads) {
      number = bytes_.template get<Number>();
    } else {
      bytes_.bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    }
  }

  std::size_t count(std::size_t size) {
    if constexpr (kReads) {
      return bytes_.count(1);
    } else {
      bytes_.put(static_cast<std::uint32_t>(size));
      return size;
    }
  }

  template <class Item>
  void pass(std::vector<Item>& items) {
    items.resize(count(items.size()));
    for (Item& item : items) pass(item);
  }

  void pass(std::string& text) {
    text.resize(count(text.size()));
    for (char& c : text) pass(c);
  }

  template <class Item>
  void pass(Channels<Item>& channels) {
    const std::size_t wanted = count(channels.count());
    if (kReads) channels = Channels(Grid<Item>(static_cast<int>(wanted)));
    for (std::vector<Item>& channel : channels) pass(channel);
  }

  void pass(std::optional<Vec3>& vector) {
    bool is_there = vector.has_value();
    Vec3 value = vector.value_or(Vec3::Zero());
    (*this)(is_there, value);
    if (is_there) vector = value;
  }

  void pass(std::filesystem::path& path) {
    std::string text = to_utf8(path);
    pass(text);
    path = to_path(text);
  }

  void pass(Vec3& v) { (*this)(v.x(), v.y(), v.z()); }
  void pass(Quat& q) { (*this)(q.x(), q.y(), q.z(), q.w()); }
  void pass(Span& span) { (*this)(span.begin, span.end); }
  void pass(Spot& spot) { (*this)(spot.joint, spot.frames); }
  void pass(Footprint& print) { (*this)(print.place, print.heading); }
  void pass(std::pair<std::string, double>& figure) { (*this)(figure.first, figure.second); }

  void pass(Contact& contact) {
    auto& [part, frames, place, ground] = contact;
    (*this)(part, frames, place, ground);
  }

  void pass(Note& note) {
    auto& [stage, kind, text, things, frames, figures, is_warning, spots] = note;
    (*this)(stage, kind, text, things, frames, figures, is_warning, spots);
  }

  void pass(Skeleton& skeleton) {
    auto& [has_fingers, offset, tip] = skeleton;
    pass(has_fingers);
    for (const Bone bone : kAllBones) (*this)(offset[bone], tip[bone]);
  }

  void pass(Motion& motion) {
    auto& [skeleton, fps, timeline, held_fingers, loop_shift, names, face_format] =
        static_cast<MotionHeader&>(motion);
    (*this)(skeleton, fps, timeline.first, timeline.step, held_fingers, loop_shift, names, face_format,
            motion.contacts);
    for_each_channel(motion, motion, [this](auto& channel, const auto& /*same*/) { this->pass(channel); });
  }

  /// The others of a scene are needed only for staging.
  void pass(Take& take) { (*this)(take.person, take.motion, take.seen, take.whole); }

  void pass(ClipState& state) {
    auto& [content, person, notes, inputs, scene, place, seen] = state;
    auto& [motion, lacking, lacks_by_format, format] = content;
    std::vector<Take> takes = scene ? *scene : std::vector<Take>();
    (*this)(motion, lacking, lacks_by_format, format, person, notes, inputs, takes, seen);
    auto own = static_cast<std::uint32_t>(place);
    pass(own);
    place = own;
    if (!takes.empty()) scene = std::make_shared<const std::vector<Take>>(std::move(takes));
  }

  Bytes& bytes_;
};

std::string clip_mark() { return fmt::format("posebake {} clip\n", version()); }

std::uint32_t clip_checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

std::string Clip::to_bytes() const {
  ClipState copy = *state_;
  ByteWriter body;
  ClipFields fields(body);
  fields(copy);
  ByteWriter head{clip_mark()};
  head.put(clip_checksum(body.bytes));
  return head.bytes + body.bytes;
}

Clip Clip::from_bytes(std::string_view bytes) {
  const std::string mark = clip_mark();
  if (!bytes.starts_with(mark)) fail("these bytes are not a clip of posebake {}", version());
  ByteReader in(bytes.substr(mark.size()));
  const auto checksum = blaming("the clip's bytes", [&] { return in.get<std::uint32_t>(); });
  if (checksum != clip_checksum(bytes.substr(mark.size() + in.place()))) fail("the clip's bytes are damaged");
  ClipState state;
  ClipFields fields(in);
  fields(state);
  return ClipState::wrapped(std::move(state));
}

}  // namespace posebake
