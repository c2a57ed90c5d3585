#include "posebake/formats/tree/fields.hpp"

#include "posebake/formats/smpl/parameters.hpp"
#include "posebake/formats/tree/joints.hpp"

namespace posebake {
namespace {

constexpr int kDeepestSearch = 4;
/// A known key's rank, which falls by one for each object around it. Parameters in the world's axes rank
/// above those in the camera's.
constexpr int kOwnRank = 40;
constexpr int kWorldGain = 100;
/// Under a key that is not known, a list must have so many joints to be a body's. FreeMoCap has 553.
constexpr std::size_t kFewestByShape = 12;
constexpr std::size_t kMostByShape = 600;

bool is_face_mesh(std::size_t joints) {
  return joints == kFaceMeshPoints || joints == kFaceMeshPointsWithIrises;
}

/// Much else has the shape of a body's joints.
bool names_something_else(std::string_view name) {
  return key_mentions(name, {"face",  "facial", "hand",    "mesh",  "vert",  "box",     "rot",
                             "angle", "orient", "quat",    "veloc", "accel", "cov",     "link",
                             "pair",  "color",  "connect", "edge",  "bone",  "contact", "blendshape"});
}

/// Whether the frames or bodies of a list hold joints or parameters. Nobody may be in the first.
bool lists_bodies(Value list, int depth) {
  constexpr std::size_t kTried = 3;
  const std::size_t tried = std::min(kTried, list.size());
  for (std::size_t probe = 0; probe < tried && depth < kDeepestSearch; ++probe) {
    const Fields item(list[probe * list.size() / tried], depth + 1);
    if (item.has_known_key || item.has_body() || item.has(TreeKey::Bodies)) return true;
  }
  return false;
}

}  // namespace

Fields::Fields(Value value, int depth) {
  if (value.is_list() && !offer_joints({"", value}, TreeKey::Joints) && value.leaf().is_object())
    offer(TreeKey::Bodies, {"", value, 1});
  std::size_t loose = 0;
  for (const ValueMember& member : value.members()) {
    const bool is_person = member.value.size() > 0 &&
                           numbered_key(member.name).value_or(NumberedKey()).of == NumberedKey::Of::Person;
    if (is_person) (*this)[TreeKey::Bodies] = {"", value, kOwnRank};
    if (!is_person) search(member, depth);
    loose += member.value.size() > 0 ? 1 : 0;
  }
  // Failing all else, its own members may be the joints: {"nose": {"x": ...}, ...}.
  if (loose < 2 || std::max((*this)[joints_key()].rank, (*this)[TreeKey::FlatJoints].rank) >= kKnownRank)
    return;
  if (const std::size_t count = joints_form(value).count;
      count >= (has_body() ? kFewestByShape : kFewestJoints))
    offer(TreeKey::Joints, {"", value, kKnownRank - 1});
}

void Fields::offer(TreeKey key, Field field) {
  Field& held = (*this)[key];
  if (field.rank > held.rank) std::swap(field, held);
  if (field.rank == 0 || key < TreeKey::Bodies) return;
  const bool is_pose = key == TreeKey::Root || key == TreeKey::FullPose;
  if (is_pose && held.rank > kWorldGain && field.rank < kWorldGain) return offer(TreeKey::CameraPose, field);
  if (key == TreeKey::Joints) return offer(TreeKey::SpareJoints, field);
  if (field.name != held.name && !field.name.empty()) unused.push_back(field.name);
}

bool Fields::offer_joints(const ValueMember& member, TreeKey key) {
  using enum TreeKey;
  JointsForm form = joints_form(member.value);
  // Text-to-motion models put time last.
  if (const ArrayShape shape = form.width == 1 && form.lead > 1 ? member.value.shape() : ArrayShape();
      !shape.empty() && shape[form.lead - 1] == 3)
    form = {form.lead - 1, shape[form.lead - 2]};
  if (is_face_mesh(form.count) && (key == Joints || key_mentions(member.name, {"face", "facial", "mesh"}))) {
    offer(FaceMesh, {member.name, member.value, kOwnRank});
    return has_known_key = true;
  }
  if (form.count < kFewestJoints || is_face_mesh(form.count)) return false;
  int rank = kOwnRank;
  if (key != Joints && key != WorldJoints) {
    const bool is_hinted = key_mentions(member.name, {"joint", "keypoint", "kpt", "landmark", "position",
                                                      "pose", "motion", "reconstruction", "3d"});
    const std::size_t run = form.width == 1 ? member.value.shape().back() : 0;
    if (form.count < kFewestByShape || (form.count > kMostByShape && !is_hinted) ||
        (run % 3 != 0 && (run % 2 != 0 || !is_hinted)) || (form.count == kHandPoints && !is_hinted) ||
        member.value.leaf().is_text() || names_something_else(member.name))
      return false;
    rank = (is_hinted ? 20 : 10) - (run > 0 ? 5 : 0);
  }
  if (key != WorldJoints) {
    key = form.width == 2 || key_mentions(member.name, {"2d"}) ? FlatJoints
          : key_mentions(member.name, {"3d", "world"})         ? WorldJoints
                                                               : Joints;
  }
  offer(key, {member.name, member.value, rank});
  return true;
}

void Fields::search_within(const ValueMember& member, TreeKey key, int depth) {
  using enum TreeKey;
  const Value object = member.value;
  if (object.size() == 0 || depth >= kDeepestSearch) return;
  const bool is_numbered = numbered_key(object.members().front().name).has_value() && !is_joint(object[0]);
  if (is_numbered && (key == Bodies || (key == Frames || lists_bodies(object, depth))))
    return offer(key == Bodies ? Bodies : Frames, {member.name, object, key == Other ? 1 : kOwnRank});
  const bool is_face = key_mentions(member.name, {"face", "facial"});
  if (!is_face && names_something_else(member.name)) return unused.push_back(member.name);
  const Fields inner(object, depth + 1);
  for (const TreeKey part : {FaceScores, FaceMesh}) offer(part, inner[part]);
  has_known_key |= inner.has_face();
  if (is_face && !inner.has_face()) unused.push_back(member.name);
  if (is_face) return;
  const bool is_body = inner.has_body() || inner.has(Bodies) || inner.has(Frames);
  const bool is_about_take =
      key_mentions(member.name, {"meta", "info", "video", "image", "header", "resolution"});
  const bool is_world = key == WorldJoints || key_mentions(member.name, {"world", "global", "3d"});
  has_known_key |= inner.has_known_key;
  if (is_body) unused.insert(unused.end(), inner.unused.begin(), inner.unused.end());
  if (!is_body && !is_about_take && !inner.unused.empty()) unused.push_back(member.name);
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    const auto found = static_cast<TreeKey>(index);
    Field field = inner[found];
    const bool holds_outside = is_body || found <= OtherRate || (is_about_take && found <= FrameNumber);
    if (field.rank == 0 || found == FaceScores || found == FaceMesh || !holds_outside) continue;
    // Joints that are the object's own members, or its one list, go by the object's name.
    if (found == Joints && (field.name.empty() || key != Other)) field.name = member.name;
    if (found == Joints && (key == Joints || key == WorldJoints)) field.rank = kOwnRank;
    field.rank = std::max(1, field.rank - 1) +
                 (is_world && found >= FullPose && field.rank < kWorldGain ? kWorldGain : 0);
    offer(found == Joints && is_world ? WorldJoints : found, field);
  }
}

void Fields::search_list(const ValueMember& member, TreeKey key, int depth) {
  using enum TreeKey;
  const Value list = member.value;
  const Value leaf = list.leaf();
  if (key == FullPose && !leaf.is_object() && is_smpl_pose(key, list.shape()))
    return offer(key,
                 {member.name, list, kOwnRank + (key_mentions(member.name, {"world"}) ? kWorldGain : 0)});
  const bool are_bodies = leaf.is_object() && !is_joint(leaf);
  if (key == Bodies || (key == FullPose && are_bodies && joints_form(list).count < kFewestJoints))
    return offer(Bodies, {member.name, list, kOwnRank});
  // A frame's "data" may be its joints.
  if (key == Frames && (are_bodies || joints_form(list).lead > 0))
    return offer(key, {member.name, list, kOwnRank});
  if (offer_joints(member, key)) return;
  if (are_bodies && !names_something_else(member.name) && lists_bodies(list, depth))
    return offer(Bodies, {member.name, list, 1});
  if (leaf.is_object() || (!leaf.is_text() && list[0].size() > 0)) unused.push_back(member.name);
}

void Fields::search(const ValueMember& member, int depth) {
  using enum TreeKey;
  TreeKey key = tree_key(member.name);
  if (key >= Name) key = Other;
  const Value value = member.value;
  has_known_key |=
      key == Bodies || key == Tracked || key == Joints || key == WorldJoints || key == FaceScores;
  if (value.kind() == Value::Kind::Opaque) return unused.push_back(member.name);
  if (value.is_null() || (value.is_list() && value.size() == 0 && key != Bodies)) return;
  const bool is_part = key == Orientations || key == Confidences || (key >= Hands && key <= FaceScores);
  if (value.is_object() && !is_part) {
    if (key != Other || !is_joint(value)) search_within(member, key, depth);
  } else if (key == Other || key == Frames || (key >= Bodies && key <= Joints) || key == FullPose ||
             (key == BodyPose && (value.leaf().is_object() || !is_smpl_pose(key, value.shape())))) {
    if (value.is_list()) search_list(member, key, depth);
  } else {
    const bool is_world = key >= FullPose && key_mentions(member.name, {"world"});
    offer(key, {member.name, value, kOwnRank + (is_world ? kWorldGain : 0)});
  }
}

double Fields::number(TreeKey key) const {
  Value value = (*this)[key].value;
  while (value.is_list() && value.size() == 1) value = value[0];
  return value.number();
}

TreeKey Fields::joints_key() const {
  using enum TreeKey;
  return has(WorldJoints) ? WorldJoints : has(Joints) ? Joints : has(FlatJoints) ? FlatJoints : Other;
}

TreeKey Fields::picture_key() const {
  using enum TreeKey;
  return !has(WorldJoints) ? Other : (*this)[Joints].rank >= (*this)[FlatJoints].rank ? Joints : FlatJoints;
}

TreeKey Fields::pose_key() const {
  using enum TreeKey;
  return (*this)[BodyPose].rank > (*this)[FullPose].rank ? BodyPose : has(FullPose) ? FullPose : Other;
}

Fields Fields::row(std::size_t index, std::size_t count) const {
  using enum TreeKey;
  Fields part;
  part.fields_ = fields_;
  for (auto at = static_cast<std::size_t>(Time); at < fields_.size(); ++at) {
    const auto key = static_cast<TreeKey>(at);
    Value& value = part[key].value;
    if (!value.is_list()) continue;
    // A list of numbers may be as long as the axis by chance, as a place is for three frames.
    const auto holds_lists = [&] {
      return value[index].size() > 0 || value.shape().size() > 1 || value.leaf().is_object();
    };
    if (value.size() == count && (key < Bodies || value[index].is_null() || holds_lists())) {
      value = value[index];
    } else if (count > 1 && key >= Hands && key <= FaceMesh) {
      part[key] = {};
    }
  }
  return part;
}

}  // namespace posebake
