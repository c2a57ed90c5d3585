#include "posebake/formats/fbx/morph_reader.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/motion_file.hpp"

namespace posebake {
namespace {

/// Of all blend shapes together.
constexpr std::size_t kMaxFbxShapeOffsets = 20'000'000;

}  // namespace

FbxMorphReader::Offsets FbxMorphReader::offsets_of(const FbxBlendShape& shape,
                                                   std::span<const FbxControlPoint> points) {
  const auto count = [&](std::size_t more) {
    offset_count_ += more;
    if (offset_count_ > kMaxFbxShapeOffsets)
      fail("the shapes move more vertices than the limit of {}", kMaxFbxShapeOffsets);
  };
  const FbxRecord& full = *shape.shapes.back();
  count(full.child("Indexes").value().count);
  if (full.child("Vertices").value().count != std::size_t{3} * full.child("Indexes").value().count)
    fail("its offsets do not match its points");
  const std::vector<double> indices = full.child("Indexes").value().numbers();
  const std::vector<double> moves = full.child("Vertices").value().numbers();
  Offsets offsets;
  for (std::size_t at = 0; at < indices.size(); ++at) {
    const int index = nearest_int(indices[at]);
    if (index < 0 || index >= size_of(points)) fail("it moves the point {}, which does not exist", index);
    const FbxControlPoint& point = points[index];
    const Eigen::Vector3d move = point.turn.cast<double>() * Eigen::Vector3d(&moves[3 * at]);
    if (!(move.cwiseAbs().sum() < kMaxCoordinate)) fail("it has an offset that is not a number");
    if (move.isZero(0) || point.vertices.empty()) continue;
    count(point.vertices.size() - 1);
    for (const int vertex : point.vertices) offsets[vertex] = move.cast<float>();
  }
  return offsets;
}

void FbxMorphReader::add(FbxDocument::Object geometry, std::span<const FbxControlPoint> points,
                         std::span<Vertex> vertices) {
  std::vector<FbxBlendShape> shapes;
  try {
    shapes = fbx_blend_shapes(file_, geometry);
  } catch (const Error& error) {
    faults_.emplace_back(error.what());
  }
  for (const FbxBlendShape& shape : shapes) {
    if (shape.shapes.empty()) continue;
    try {
      const Offsets offsets = offsets_of(shape, points);
      auto target = std::ranges::find(targets_, shape.name, &MorphTarget::name);
      if (target == targets_.end()) {
        if (targets_.size() == kMaxFbxBlendShapes)
          fail("there are more than the limit of {}", kMaxFbxBlendShapes);
        target = targets_.insert(target, {shape.name});
      }
      if (shape.shapes.size() > 1) with_steps_.push_back(shape.name);
      const bool is_animated =
          std::ranges::any_of(file_.children(shape.channel, "AnimationCurveNode", kFbxShapeWeight),
                              [&](FbxDocument::Object group) { return fbx_has_keys(file_, group); });
      const double percent = file_.number(*shape.channel, kFbxShapeWeight,
                                          shape.channel->child(kFbxShapeWeight).value().number());
      const float set = !is_animated && std::abs(percent) <= 100 ? static_cast<float>(percent / 100) : 0;
      // Each mesh's vertices follow those of the last. Only a second shape of this name on one mesh does not.
      if (!offsets.empty() && !target->vertices.empty() && offsets.begin()->first <= target->vertices.back())
        fail("its mesh has another shape of that name");
      for (const auto& [vertex, offset] : offsets) {
        vertices[vertex].position += set * offset;
        target->vertices.push_back(vertex);
        target->offsets.emplace_back((1 - set) * offset);
      }
    } catch (const Error& error) {
      faults_.push_back(fmt::format("{}: {}", quote(shape.name), error.what()));
    }
  }
}

std::vector<MorphTarget> FbxMorphReader::finish(Notes& notes) {
  note_left_out("in-between shape", with_steps_, notes);
  if (!faults_.empty()) {
    notes.push_back(warning("avatar", "unusable_morph",
                            fmt::format("{} of the avatar left out; {}",
                                        counted(size_of(faults_), "blend shape"), faults_.front()),
                            size_of(faults_)));
  }
  return std::move(targets_);
}

}  // namespace posebake
