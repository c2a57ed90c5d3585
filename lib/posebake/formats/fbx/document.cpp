#include "posebake/formats/fbx/document.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/grid.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/platform/system.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

constexpr std::size_t kFirstNumber = 4;

const FbxRecord& own_property(const FbxRecord& object, std::string_view name) {
  for (const FbxRecord& property : object.child("Properties70").children) {
    if (property.value().text() == name) return property;
  }
  static const FbxRecord none;
  return none;
}

}  // namespace

FbxDocument::FbxDocument(std::string_view bytes) : root_(parse_fbx(bytes)) {
  std::map<std::int64_t, Object> by_id;
  for (const FbxRecord& object : root_.child("Objects").children)
    by_id.emplace(object.value().whole(), &object);
  for (const FbxRecord& link : root_.child("Connections").children) {
    if (const auto child = by_id.find(link.value(1).whole()); child != by_id.end())
      children_.emplace(std::pair(link.value(2).whole(), link.value(3).text()), child->second);
  }
}

std::vector<FbxDocument::Object> FbxDocument::objects(std::string_view kind) const {
  std::vector<Object> found;
  for (const FbxRecord& object : root_.child("Objects").children) {
    if (object.name == kind) found.push_back(&object);
  }
  return found;
}

std::vector<FbxDocument::Object> FbxDocument::children(Object parent, std::string_view kind,
                                                       std::string_view property) const {
  std::vector<Object> found;
  for (auto [link, end] = children_.equal_range({parent->value().whole(), property}); link != end; ++link) {
    if (link->second->name == kind) found.push_back(link->second);
  }
  return found;
}

std::vector<FbxDocument::Object> FbxDocument::children_of_properties(Object parent,
                                                                     std::string_view kind) const {
  std::vector<Object> found;
  const std::int64_t id = parent->value().whole();
  for (auto link = children_.upper_bound({id, {}}); link != children_.end() && link->first.first == id;
       ++link) {
    if (link->second->name == kind) found.push_back(link->second);
  }
  return found;
}

const FbxRecord& FbxDocument::property(const FbxRecord& object, std::string_view name) const {
  const FbxRecord& own = own_property(object, name);
  for (const FbxRecord& kind : root_.child("Definitions").children) {
    if (own.values.empty() && kind.value().text() == object.name)
      return own_property(kind.child("PropertyTemplate"), name);
  }
  return own;
}

double FbxDocument::number(const FbxRecord& object, std::string_view name, double fallback) const {
  const FbxRecord& found = property(object, name);
  return found.values.size() > kFirstNumber ? found.values[kFirstNumber].number() : fallback;
}

std::string_view FbxDocument::text(const FbxRecord& object, std::string_view name) const {
  return property(object, name).value(kFirstNumber).text();
}

Eigen::Vector3d FbxDocument::vector(const FbxRecord& object, std::string_view name, double fallback) const {
  const FbxRecord& found = property(object, name);
  if (found.values.size() < kFirstNumber + 3) return Eigen::Vector3d::Constant(fallback);
  return {found.value(kFirstNumber).number(), found.value(kFirstNumber + 1).number(),
          found.value(kFirstNumber + 2).number()};
}

Affine FbxDocument::to_ours() const {
  const FbxRecord& settings = root_.child("GlobalSettings");
  constexpr std::array kAxes{"CoordAxis", "UpAxis", "FrontAxis"};
  Eigen::Matrix3d axes = Eigen::Matrix3d::Zero();
  for (int row = 0; row < 3; ++row) {
    axes(row, std::clamp(nearest_int(number(settings, kAxes[row], row)), 0, 2)) =
        number(settings, std::string(kAxes[row]) + "Sign", 1) < 0 ? -1 : 1;
  }
  const double unit = kFbxMetresPerUnit * number(settings, "UnitScaleFactor", 1);
  const bool is_unit = unit > 1e-9 && unit < 1e6;
  if (axes.determinant() == 0 || !is_unit) fail("has no valid axes or unit in its GlobalSettings");
  return Affine(unit * axes);
}

double FbxDocument::fps() const {
  const FbxRecord& settings = root_.child("GlobalSettings");
  const int mode = nearest_int(number(settings, "TimeMode"));
  const double rate = mode == kFbxCustomRate                   ? number(settings, "CustomFrameRate")
                      : mode >= 0 && mode < size_of(kFbxRates) ? kFbxRates[mode]
                                                               : 0;
  return is_rate(rate) ? rate : 0;
}

double FbxDocument::ticks_per_second() const {
  constexpr double kNewTicksPerSecond = 141'120'000;
  constexpr int kFirstHeaderWithChoice = 1004;
  constexpr int kOldDefinition = 127;
  const FbxRecord& header = root_.child("FBXHeaderExtension");
  const FbxRecord& definition = header.child("OtherFlags").child("TCDefinition");
  const bool is_new = header.child("FBXHeaderVersion").value().whole() >= kFirstHeaderWithChoice &&
                      !definition.values.empty() && definition.value().whole() != kOldDefinition;
  return is_new ? kNewTicksPerSecond : kFbxTicksPerSecond;
}

std::string fbx_name(const FbxRecord& object) {
  // The object's kind follows the name in a binary file, and stands before it in a text file.
  const std::string_view name = object.value(1).text();
  if (const std::size_t end = name.find('\0'); end != std::string_view::npos)
    return printable(name.substr(0, end));
  const std::size_t start = name.find("::");
  return printable(start == std::string_view::npos ? name : name.substr(start + 2));
}

bool fbx_has_keys(const FbxDocument& file, FbxDocument::Object group) {
  return std::ranges::any_of(
      file.children_of_properties(group, "AnimationCurve"),
      [](FbxDocument::Object curve) { return curve->child("KeyTime").value().count > 0; });
}

std::optional<Affine> fbx_matrix(const FbxValue& value) {
  if (value.count != 16) return std::nullopt;
  return Affine(Eigen::Matrix4d(value.numbers().data()));
}

Quat fbx_turn(const Eigen::Vector3d& angles, int order) {
  constexpr std::array<std::array<int, 3>, 6> kOrders{
      {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
  Quat turn = Quat::Identity();
  for (const int axis : kOrders[order >= 0 && order < size_of(kOrders) ? order : 0])
    turn =
        turn_about(Vec3::Unit(axis), radians(static_cast<float>(std::remainder(angles[axis], 360)))) * turn;
  return turn;
}

}  // namespace posebake
