#include "posebake/formats/tree/face.hpp"

#include "posebake/face/names.hpp"

namespace posebake {
namespace {

/// A longer list has a face for each frame, and not for each person.
constexpr std::size_t kMostFacesInFrame = 8;
constexpr std::size_t kMostUnusedScores = 64;

/// JavaScript and protocol buffers put a face's categories into an object.
Value categories_of(Value scores) {
  for (const ValueMember& member : scores.members()) {
    if (member.value.is_list()) return member.value;
  }
  return scores;
}

bool is_category(Value item) {
  return std::ranges::any_of(
      item.members(), [](const ValueMember& member) { return tree_key(member.name) == TreeKey::Confidence; });
}

bool lists_scored_faces(Value scores) {
  return scores.is_list() && scores[0].size() > 0 && !is_category(scores[0]) && !scores[0][0].is_text();
}

bool lists_meshes(Value mesh) { return joints_form(mesh).lead > 0; }

/// Whether the body's nose lies within the face, in the picture.
bool has_nose_of(const FaceSighting& face, const Sighting& body) {
  const auto mark = [&](FaceMark which, int side) {
    return face.landmarks[index_of(which) + side].head<2>();
  };
  const Vec3& nose = body.picture.empty() ? body.position.front() : body.picture.front();
  return (nose.head<2>() - mark(FaceMark::UnderNose, 0)).norm() <
         (mark(FaceMark::Temple, 0) - mark(FaceMark::Temple, 1)).norm();
}

}  // namespace

void FaceReader::read_facts(const Fields& fields) {
  const Value names = fields[TreeKey::ScoreNames].value;
  if (names.size() > 0) names_.clear();
  for (std::size_t at = 0; at < std::min<std::size_t>(names.size(), kMaxBones); ++at)
    names_.emplace_back(names[at].text());
}

std::size_t FaceReader::frames_of(const Fields& fields) {
  const Value scores = fields[TreeKey::FaceScores].value;
  const Value mesh = fields[TreeKey::FaceMesh].value;
  const std::size_t rows = lists_scored_faces(scores) ? scores.size() : lists_meshes(mesh) ? mesh.size() : 1;
  return rows > kMostFacesInFrame ? rows : 1;
}

void FaceReader::set_score(std::string_view name, Value score, FaceSighting& face) {
  if (const auto index = arkit_index(name)) return face.set_score(*index, float_of(score));
  if (!name.ends_with("neutral") && unused.size() < kMostUnusedScores) unused.emplace(name);
}

void FaceReader::read_scores(Value scores, FaceSighting& face) {
  scores = categories_of(scores);
  if (scores.size() > kMaxBones) fail("a face has {} scores; the limit is {}", scores.size(), kMaxBones);
  for (const auto& [name, score] : scores.members()) set_score(name, score, face);
  // MediaPipe has `_neutral` first, and no tongue.
  const std::size_t first = scores.size() == kArkitNames.size() ? 1 : 0;
  const bool is_mediapipe = scores.size() - first == kArkitNames.size() - 1;
  for (std::size_t at = 0; scores.is_list() && at < scores.size(); ++at) {
    std::string_view name = names_.size() == scores.size() ? names_[at]
                            : !is_mediapipe                ? std::string_view("scores without names")
                            : at < first                   ? "neutral"
                                                           : kArkitNames[at - first];
    Value score = scores[at];
    for (std::size_t part = 0; part < std::min<std::size_t>(scores[at].size(), 8); ++part) {
      const Value item = scores[at][part];
      if (item.is_text() && !item.text().empty()) name = item.text();
      if (scores[at].is_list() ? !item.is_text()
                               : tree_key(scores[at].members()[part].name) == TreeKey::Confidence)
        score = item;
    }
    set_score(name, score, face);
  }
}

FaceSighting FaceReader::read(const Fields& fields, const Sighting& body, bool has_company) {
  const Value scores = fields[TreeKey::FaceScores].value;
  const Value mesh = fields[TreeKey::FaceMesh].value;
  if (scores.size() == 0 && mesh.size() == 0) return {};
  const bool has_several = lists_meshes(mesh);
  const std::size_t meshes = has_several ? std::min(mesh.size(), kMostFacesInFrame) : 1;
  for (std::size_t index = 0; index < meshes; ++index) {
    FaceSighting face;
    mesh_.read(has_several ? mesh[index] : mesh);
    const std::vector<Vec3>& points = mesh_.sighting.position;
    if (size_of(points) >= kFaceMeshPoints)
      face.set_mesh(size_of(points), [&](int at) { return points[at]; });
    // Faces and bodies come from two detectors, each in an order of its own.
    const bool is_in_doubt = (has_company || meshes > 1) && !face.landmarks.empty() && !body.position.empty();
    if (is_in_doubt && !has_nose_of(face, body)) continue;
    read_scores(lists_scored_faces(scores) ? scores[index] : scores, face);
    return face;
  }
  return {};
}

}  // namespace posebake
