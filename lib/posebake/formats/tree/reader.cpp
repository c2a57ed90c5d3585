#include "posebake/formats/tree/reader.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/formats/smpl/body.hpp"
#include "posebake/formats/table/cells.hpp"
#include "posebake/formats/tree/axes.hpp"

namespace posebake {
namespace {

/// Up to so many rows are the people of a frame, unless they have frame numbers.
constexpr std::size_t kUsualCrowd = 8;
/// Kinectron stamps the bodies of one frame up to so many seconds apart.
constexpr double kSameFrameSeconds = 0.005;
constexpr std::size_t kMostLeftOut = 256;

std::string id_of(const Fields& fields) {
  using enum TreeKey;
  // AlphaPose counts its tracks from 1, and gives 0 to everyone if it does not track.
  const TreeKey key =
      !fields.has(Id) && fields.has(Category) && fields.number(TrackIndex) >= 1 ? TrackIndex : Id;
  if (fields[key].value.is_text()) return std::string(fields[key].value.text());
  return fields.number(key) >= 0 ? fmt::format("{}", fields.number(key)) : "";  // Trackers give -1 for none.
}

double picture_number(const Fields& fields) {
  const Value name = fields[TreeKey::Picture].value;
  return name.is_text() ? number_in_name(name.text()).value_or(kNoTime) : name.number();
}

Eigen::AlignedBox3f box_of(const Sighting& sighting) {
  Eigen::AlignedBox3f box;
  for (const Vec3& joint : sighting.position) {
    if (is_present(joint)) box.extend(joint);
  }
  return box;
}

/// Around the first body that a list of frames or people has; empty if it has none.
Eigen::AlignedBox3f first_box(Value joints, std::size_t axes) {
  for (std::size_t index = 0; axes > 0 && index < joints.size(); ++index) {
    if (const Eigen::AlignedBox3f box = first_box(joints[index], axes - 1); !box.isEmpty()) return box;
  }
  JointsReader reader;
  if (axes == 0) reader.read(joints);
  return box_of(reader.sighting);
}

Eigen::AlignedBox3f first_box(Value joints) { return first_box(joints, joints_form(joints).lead); }

/// The index of the first frame number that is not above the one before it; their count if all are.
std::size_t rising_until(Value numbers) {
  std::size_t row = 0;
  while (row < numbers.size() && std::isfinite(numbers[row].number()) &&
         (row == 0 || numbers[row].number() > numbers[row - 1].number()))
    ++row;
  return row;
}

}  // namespace

TreeReader::TreeReader(ReadOptions options) : options_(std::move(options)) {
  roster_.dump.quaternion_order_known = false;
  if (options_.format == "smpl") holds_ = Holds::Parameters;
}

void TreeReader::leave_out(std::string_view name) {
  if (!name.empty() && left_out_.size() < kMostLeftOut && !left_out_.contains(name)) left_out_.emplace(name);
}

Fields TreeReader::fields_of(Value value, bool may_hold_frames) {
  using enum TreeKey;
  Fields fields;
  if (value.is_list() && holds_ == Holds::Parameters && !value.leaf().is_object()) {
    if (is_smpl_pose(FullPose, value.shape())) fields[FullPose] = {"poses", value, kKnownRank};
  } else {
    fields = Fields(value.is_list() ? in_usual_order(value, may_hold_frames, copies_) : value);
  }
  has_known_key_ |= fields.has_known_key;
  for (const std::string_view name : fields.unused) leave_out(name);
  return fields;
}

/// Joints under a known key win, unless they are keypoints with scores.
bool TreeReader::prefers_parameters(const Fields& fields) {
  const TreeKey joints = fields.joints_key();
  if (!are_smpl_parameters(fields)) return false;
  if (joints == TreeKey::FlatJoints || fields[joints].rank < kKnownRank) return true;
  const Eigen::AlignedBox3f box = first_box(fields[joints].value);
  return box.isEmpty() ||
         (joints == TreeKey::Joints && box.min().z() >= 0 && box.max().z() <= 1 && box.sizes().y() > 10);
}

/// World landmarks may lie beside the picture's under any key. They alone are centred on the hips.
void TreeReader::find_world_joints(Fields& fields) {
  using enum TreeKey;
  if (!fields.has(SpareJoints) || fields.has(WorldJoints)) return;
  const auto is_centred = [&](TreeKey key) {
    const Eigen::AlignedBox3f box = first_box(fields[key].value);
    return !box.isEmpty() && (box.min().head<2>().array() < 0).all() &&
           (box.max().head<2>().array() > 0).all();
  };
  if (roster_.dump.bodies.empty() && world_name_.empty() &&
      joints_form(fields[Joints].value).count == joints_form(fields[SpareJoints].value).count &&
      is_centred(Joints) != is_centred(SpareJoints))
    world_name_ = fields[is_centred(Joints) ? Joints : SpareJoints].name;
  if (world_name_.empty()) return;
  if (fields[Joints].name == world_name_) std::swap(fields[Joints], fields[SpareJoints]);
  if (fields[SpareJoints].name == world_name_) std::swap(fields[WorldJoints], fields[SpareJoints]);
}

/// The first body decides between joints and parameters for the whole file.
TreeReader::Lead TreeReader::lead_of(Fields& fields) {
  using enum TreeKey;
  if (!fields.has_body()) return {};
  if (holds_ == Holds::Unknown) holds_ = prefers_parameters(fields) ? Holds::Parameters : Holds::Joints;
  if (holds_ == Holds::Joints && fields[fields.joints_key()].rank < kKnownRank && fields.has(FullPose))
    fields[Joints] = std::exchange(fields[FullPose], {});
  find_world_joints(fields);
  const TreeKey key = holds_ == Holds::Parameters ? fields.pose_key() : fields.joints_key();
  // A frame that has only the picture's landmarks, or some other list, is a gap.
  const bool is_stray = holds_ == Holds::Joints && fields[key].rank < kKnownRank &&
                        !roster_.dump.bodies.empty() && !fields[key].name.empty() &&
                        fields[key].name != found_by_shape_;
  const bool is_usable = key != Other && !is_stray && (key == WorldJoints || !has_world_);
  for (const TreeKey other : {WorldJoints, Joints, FlatJoints, SpareJoints, FullPose, BodyPose}) {
    if (!is_usable ? is_stray : other != key && (key != WorldJoints || other != fields.picture_key()))
      leave_out(fields[other].name);
  }
  if (!is_usable) return {};
  if (fields[key].rank < kKnownRank) found_by_shape_ = fields[key].name;
  ArrayShape sizes = fields[key].value.shape();
  sizes.resize(holds_ == Holds::Parameters ? smpl_lead(key, sizes) : joints_form(fields[key].value).lead);
  return {key, std::move(sizes)};
}

/// Whether what stands in a frame's place is many frames of one person.
bool TreeReader::is_track(Fields& fields) {
  using enum TreeKey;
  if (roster_.is_in_track()) return false;
  if (fields.has(Frames)) return !fields.has_body() && !fields.has(Bodies);
  if (const Field& bodies = fields[Bodies]; bodies.rank > 0 && bodies.rank < kKnownRank && !fields.has_body())
    return bodies.value.size() > kMaxBodiesInFrame;
  if (fields.has(Bodies)) return false;
  const Lead lead = lead_of(fields);
  const std::size_t rows = lead.sizes.empty() ? 0 : std::ranges::max(lead.sizes);
  if (rows < 2 || rows > kMaxBodiesInFrame || rising_until(fields[FrameNumber].value) == rows)
    return rows > 1;
  if (rows <= kUsualCrowd || holds_ == Holds::Parameters) return rows > kUsualCrowd;
  // From frame to frame a body moves by a small share of its size, and a crowd stands further apart.
  constexpr float kSameBodyStep = 0.1F;
  const Value joints = fields[lead.key].value;
  const Eigen::AlignedBox3f first = first_box(joints[0]);
  const Eigen::AlignedBox3f second = first_box(joints[1]);
  return !first.isEmpty() && !second.isEmpty() &&
         (first.center() - second.center()).norm() < kSameBodyStep * first.sizes().maxCoeff();
}

/// A timestamp, or else a frame's number. That is the file's own, unless `number` is one.
double TreeReader::time_of(const Fields& fields, double number) {
  using enum TreeKey;
  constexpr std::array<std::pair<TreeKey, double>, 4> kClocks{
      {{Microseconds, 1e-6}, {Milliseconds, 1e-3}, {Seconds, 1}, {Time, 0}}};
  for (const auto& [key, unit] : kClocks) {
    const Value stamp = fields[key].value;
    const double time = stamp.is_text() ? parse_time(stamp.text()).value_or(kNoTime) : fields.number(key);
    if (std::isnan(time)) continue;
    roster_.dump.seconds_per_time = unit;
    has_clock_ = true;
    return time;
  }
  return has_clock_ ? kNoTime : std::isnan(number) ? fields.number(FrameNumber) : number;
}

void TreeReader::read_facts(const Fields& fields, bool is_frame) {
  using enum TreeKey;
  Dump& dump = roster_.dump;
  // Within a frame, a rate such as "inference_fps" is seldom the video's.
  if (const double fps = fields.number(fields.has(Fps) || is_frame ? Fps : OtherRate); fps > 0)
    dump.fps = fps;
  if (fields.has(Width)) dump.picture_width = to_float(fields.number(Width));
  if (fields.has(Height)) dump.picture_height = to_float(fields.number(Height));
  if (const Value names = fields[JointNames].value; names.size() > 0 && !roster_.has_named_joints()) {
    dump.joint_names.clear();
    for (std::size_t joint = 0; joint < names.size() && names[joint].is_text(); ++joint)
      dump.joint_names.emplace_back(names[joint].text());
  }
  is_zed_ |= fields[Bodies].name == "body_list";
  face_.read_facts(fields);
  smpl_.read_facts(fields);
  if (fields.has(Scaling)) usual_rate_ = {"AIST++", 60};
  if (fields.has(Repetitions)) usual_rate_ = {"MDM", 20};
}

/// `axes` of the field are people, and come before one body's.
void TreeReader::read_people(const Fields& fields, TreeKey key, std::size_t axes, std::string id,
                             bool has_company) {
  using enum TreeKey;
  if (fields.has(Id) && (id.empty() || fields[Id].value.size() <= 1))
    id = id_of(fields).empty() ? id : id_of(fields);
  if (axes > 0) {
    const std::size_t people = fields[key].value.size();
    if (people > kMaxBodiesInFrame)
      fail("has {} people in a frame; the limit is {}", people, kMaxBodiesInFrame);
    for (std::size_t person = 0; person < people; ++person) {
      Fields own = fields.row(person, people);
      if (people > 1 && fields[Id].value.size() != people) own[Id] = {};
      if (people > 1) own[Hands] = own[WorldHands] = {};
      if (fields.has(FaceMesh)) {
        for (const TreeKey part : {FaceScores, FaceMesh}) own[part] = fields[part];
      }
      read_people(own, key, axes - 1, people > 1 ? "" : id, has_company || people > 1);
    }
    return;
  }
  // 4DHumans goes on listing someone whom it has lost.
  if (fields.number(Tracked) == 0 || fields.number(UnseenFor) > 0) return;
  if (holds_ == Holds::Parameters) {
    if (smpl_.read(fields, key)) roster_.add(id, smpl_.sighting);
    return;
  }
  joints_.read(fields, key);
  if (joints_.sighting.position.empty()) return has_company ? void() : read_face_alone(fields);
  has_world_ |= key == WorldJoints;
  joints_.sighting.face = face_.read(fields, joints_.sighting, has_company);
  roster_.add(id, joints_.sighting, joints_.names);
}

/// A face may be seen where its body is not, and is then taken for that of the only person.
void TreeReader::read_face_alone(const Fields& fields) {
  if (fields.has_face()) roster_.add_face(face_.read(fields, {}));
}

/// What a frame lists beside its bodies, with an item for each, is theirs too.
void TreeReader::read_bodies(const Fields& frame) {
  using enum TreeKey;
  const Value bodies = frame[Bodies].value;
  for (std::size_t index = 0; index < bodies.size(); ++index) {
    const std::optional<NumberedKey> label =
        bodies.is_object() ? numbered_key(bodies.members()[index].name) : std::nullopt;
    if (bodies.is_object() && !label) continue;
    Fields body = fields_of(bodies[index], false);
    for (const TreeKey key : {Id, UnseenFor, Camera}) {
      const Field& list = frame[key];
      if (!body.has(key) && list.value.is_list() && list.value.size() == bodies.size())
        body[key] = {list.name, list.value[index], list.rank};
    }
    smpl_.read_facts(body);
    for (const TreeKey key : {FaceScores, FaceMesh}) {
      if (!body.has(key) && (bodies.size() == 1 || frame.has(FaceMesh))) body[key] = frame[key];
    }
    const Lead lead = lead_of(body);
    if (lead.key != Other)
      read_people(body, lead.key, lead.sizes.size(), label ? fmt::format("{}", label->number) : "",
                  bodies.size() > 1);
  }
}

void TreeReader::read_frame(Fields& fields, double number) {
  using enum TreeKey;
  read_facts(fields, true);
  const double time = time_of(fields, number);
  if (fields[Bodies].rank >= kKnownRank || (fields.has(Bodies) && !fields.has_body())) {
    roster_.begin_frame(time);
    read_bodies(fields);
    if (fields.has_body()) leave_out(fields[fields.joints_key()].name);
    if (fields[Bodies].value.size() > 1 && !fields.has(FaceMesh)) leave_out(fields[FaceScores].name);
    return roster_.end_frame();
  }
  const Lead lead = lead_of(fields);
  if (lead.key == Other && std::isnan(time) && !fields.has_known_key &&
      (fields.has(Fps) || fields.has(JointNames)))
    return;
  const std::string id = id_of(fields);
  Dump& dump = roster_.dump;
  if (const double picture = picture_number(fields); std::isfinite(picture) && std::isnan(time)) {
    roster_.begin_frame(picture, true);  // AlphaPose lists the bodies of a folder of pictures in any order.
  } else if (id.empty() || !std::isnan(number) || roster_.is_in_track()) {
    roster_.begin_frame(time);
  } else if (lead.key != Other || !std::isnan(time) || dump.times.empty()) {
    dump.continue_frame(id, time, dump.seconds_per_time > 0 ? kSameFrameSeconds / dump.seconds_per_time : 0);
  }
  lead.key == Other ? read_face_alone(fields) : read_people(fields, lead.key, lead.sizes.size(), id);
  roster_.end_frame();
}

/// Arrays that have a row for each frame. Of two such axes, the shorter counts the people.
void TreeReader::read_rows(const Fields& fields, const Lead& lead) {
  using enum TreeKey;
  const ArrayShape& sizes = lead.sizes;
  const bool has_people_first = sizes.size() > 1 && sizes[0] <= sizes[1];
  const std::size_t people = has_people_first ? sizes[0] : 1;
  const std::size_t frames = sizes[has_people_first ? 1 : 0];
  if (frames > kMaxFrames) fail("has {} frames; the limit is {}", frames, kMaxFrames);
  if (people > kMaxBodiesInFrame)
    fail("has {} people in a frame; the limit is {}", people, kMaxBodiesInFrame);
  std::vector<Fields> tracks;
  tracks.reserve(people);
  for (std::size_t person = 0; person < people; ++person)
    tracks.push_back(has_people_first ? fields.row(person, people) : fields);
  // A table of several people has an id in each row, and so each frame's number more than once.
  const Field& numbers = tracks[0][FrameNumber];
  const bool is_table =
      numbers.value.size() == frames && sizes.size() == 1 && fields[Id].value.size() == frames;
  if (const std::size_t wrong = rising_until(numbers.value);
      !is_table && (wrong < numbers.value.size() || numbers.value.size() != frames)) {
    if (holds_ == Holds::Parameters && wrong < numbers.value.size())
      fail("its {} must rise, but its entry {} is {}", quote(numbers.name), wrong,
           numbers.value[wrong].number());
    if (numbers.value.size() > 1) leave_out(numbers.name);
    tracks[0][FrameNumber] = {};
  }
  smpl_.frames = frames;
  const std::size_t first_id =
      holds_ == Holds::Parameters && sizes.size() > 1 && std::min(sizes[0], sizes[1]) > 1 ? 0 : 1;
  for (std::size_t frame = 0; frame < frames; ++frame) {
    for (std::size_t person = 0; person < people; ++person) {
      const Fields row = tracks[person].row(frame, tracks[person][lead.key].value.size());
      if (person == 0) roster_.begin_frame(time_of(row, kNoTime), is_table);
      if (static_cast<double>(frame) >= row.number(Length) || frame >= tracks[person][lead.key].value.size())
        continue;
      // The places of an array are its people, but a list may have those of each frame in any order.
      const Value crowd = row[lead.key].value;
      const bool has_places = sizes.size() == 2 && !has_people_first && crowd.identity() == nullptr &&
                              fields[lead.key].value.identity() == nullptr;
      if (has_places && crowd.size() > kMaxBodiesInFrame)
        fail("has {} people in a frame; the limit is {}", crowd.size(), kMaxBodiesInFrame);
      for (std::size_t place = 0; has_places && place < crowd.size(); ++place)
        read_people(row.row(place, crowd.size()), lead.key, 0, std::to_string(first_id + place));
      if (!has_places)
        read_people(row, lead.key, sizes.size() - (has_people_first ? 2 : 1),
                    std::to_string(first_id + person));
    }
    roster_.end_frame();
  }
}

void TreeReader::read_track(const Fields& fields, std::string id) {
  if (++tracks_ > kMaxBodies) fail("there are more body ids than the limit of {}", kMaxBodies);
  if (id.empty()) id = id_of(fields);
  roster_.begin_track(id.empty() ? std::to_string(tracks_) : std::move(id));
  read_take(fields);
  roster_.end_track();
}

void TreeReader::read_take(Fields fields) {
  using enum TreeKey;
  read_facts(fields, false);
  const Field frames = fields[Frames];
  const Field bodies = fields[Bodies];
  const bool is_named = fields.pose_key() != Other || fields[fields.joints_key()].rank >= kKnownRank;
  if (frames.rank > 0 && !is_named)
    return frames.value.is_object() ? add_members(frames.value) : add_take(frames.value);
  if (bodies.rank >= kKnownRank || (bodies.rank > 0 && !is_named)) {
    Fields first(bodies.value[0]);
    if (bodies.value.is_object() && is_track(first)) return add_members(bodies.value);
    if (bodies.value.is_object() ||
        (bodies.rank >= kKnownRank && bodies.value.size() <= kUsualCrowd && !is_track(first)))
      return read_frame(fields, kNoTime);
    for (std::size_t index = 0; index < bodies.value.size(); ++index) add_item(bodies.value[index]);
    return;
  }
  if (lead_of(fields).key == Other) {
    const std::size_t count = fields.has_face() ? FaceReader::frames_of(fields) : 0;
    for (std::size_t frame = 0; frame < count; ++frame) {
      Fields row = count == 1 ? fields : fields.row(frame, count);
      read_frame(row, kNoTime);
    }
    return;
  }
  for (const TreeKey key : {fields.joints_key(), fields.picture_key()}) {
    if (holds_ == Holds::Joints && !fields[key].name.empty())
      fields[key].value = in_usual_order(fields[key].value, true, copies_);
  }
  const Lead lead = lead_of(fields);
  lead.sizes.empty() ? read_frame(fields, kNoTime) : read_rows(fields, lead);
}

void TreeReader::add_item(Value item) {
  Fields fields = fields_of(item, false);
  is_track(fields) ? read_track(fields, "") : read_frame(fields, kNoTime);
}

void TreeReader::add_members(Value object) {
  const Value others = copies_.object();
  for (const ValueMember& member : object.members()) {
    const std::optional<NumberedKey> key = numbered_key(member.name);
    if (!key) {
      ValueTree::contents(others).members.push_back(member);
      continue;
    }
    Fields fields = fields_of(member.value, false);
    if (key->of == NumberedKey::Of::Person || (key->of == NumberedKey::Of::Either && is_track(fields))) {
      read_track(fields, fmt::format("{}", key->number));
    } else {
      read_frame(fields, key->number);
    }
  }
  const Fields rest = fields_of(others, false);
  read_facts(rest, false);
  for (const TreeKey key : {rest.joints_key(), rest.pose_key(), TreeKey::Frames, TreeKey::Bodies})
    leave_out(rest[key].name);
}

void TreeReader::add_take(Value take) {
  const bool is_plain_list = take.is_list() && take.identity() != nullptr;
  for (std::size_t index = 0; is_plain_list && index < take.size(); ++index) add_item(take[index]);
  if (is_plain_list) return;
  const bool has_own_pose = std::ranges::any_of(
      take.members(), [](const ValueMember& member) { return tree_key(member.name) == TreeKey::FullPose; });
  std::vector<Value> tables;
  for (const auto& [name, value] : take.members()) {
    const std::optional<NumberedKey> key = numbered_key(name);
    if (key && key->of != NumberedKey::Of::Person && value.size() > 0 &&
        (value.shape().size() > 1 || !is_joint(value)) && !has_own_pose)
      return add_members(take);
    if (value.shape().size() > 1 && !value.leaf().is_object() && !value.leaf().is_text())
      tables.push_back(value);
  }
  if (const Value joined = tables.size() >= kFewestJoints ? joined_tracks(take, copies_) : Value();
      !joined.is_null())
    take = joined;
  const Fields whole(take);
  const bool holds_nothing =
      !whole.has_body() && !whole.has_face() && !whole.has(TreeKey::Frames) && !whole.has(TreeKey::Bodies);
  // An archive's only array gets the error that it would get alone.
  if (take.is_object() && holds_nothing && tables.size() == 1 && tables[0].identity() == nullptr) {
    read_facts(whole, false);
    return add_take(tables[0]);
  }
  read_take(fields_of(take, true));
}

void TreeReader::add_file(Value frame, double number) {
  has_known_key_ |= frame.is_list() && std::ranges::count(frame.shape(), 0) > 0;  // Nobody was seen.
  // A frame that lists its bodies may be alone in a list.
  Fields fields =
      fields_of(frame.is_list() && frame.size() == 1 && frame[0].is_object() ? frame[0] : frame, false);
  if (fields.has(TreeKey::Frames) ||
      (holds_ != Holds::Joints && fields.pose_key() != TreeKey::Other && is_track(fields)))
    fail("holds more than one pose of a person, but each file of a folder is one frame");
  read_frame(fields, number);
  copies_.clear();
}

Dump TreeReader::finish(std::string_view container, Notes& notes) {
  roster_.finish();
  Dump dump = std::move(roster_.dump);
  dump.times_are_frames = !has_clock_;
  const std::vector<std::string> names(left_out_.begin(), left_out_.end());
  if (holds_ == Holds::Parameters && dump.bodies.empty() && !smpl_.has_pose)
    fail("holds no SMPL pose, such as `poses`, or `global_orient` and `body_pose`");
  if (dump.bodies.empty() && holds_ == Holds::Unknown && !has_known_key_) {
    fail("is {}, but holds no body with joints{}", container,
         names.empty() ? "" : fmt::format("; {} is not a list of them", quote(names.front())));
  }
  if (usual_rate_ && dump.fps == 0 && options_.fps == 0 && !has_clock_) {
    dump.fps = usual_rate_->second;
    notes.push_back({"read", "assumed_rate",
                     fmt::format("{} fps assumed, as {} has (--input-fps)", dump.fps, usual_rate_->first)});
  }
  if (holds_ == Holds::Parameters) dump = smpl_dump(std::move(dump), smpl_, options_, notes);
  if (holds_ == Holds::Joints && !found_by_shape_.empty())
    notes.push_back({"read", "guessed_array", "joints taken from " + quote(found_by_shape_)});
  note_left_out("other array", names, notes);
  note_left_out("score", {face_.unused.begin(), face_.unused.end()}, notes);
  if (joints_.had_labels) note_left_out("column", {"labels"}, notes);
  const std::string zed = fmt::format("zed-{}", dump.joint_count);
  if (is_zed_ && std::ranges::count(built_in_layouts(), zed, &Layout::name) > 0) dump.layout = zed;
  return dump;
}

Dump read_tree(Value root, const ReadOptions& options, Notes& notes) {
  TreeReader reader(options);
  reader.add_take(root);
  return reader.finish("a tree of arrays", notes);
}

}  // namespace posebake
