#include "posebake/formats/table/columns.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/joints/body_view.hpp"

namespace posebake {
namespace {

using enum Role;
using Roles = std::vector<Role>;

constexpr int kMostLeadingColumns = 4;
constexpr int kMostTrailingColumns = 2;

Columns repeated(const Roles& first, const Roles& each_joint, int joints) {
  Columns result{.joint_count = joints};
  for (const Role role : first) result.columns.push_back({role});
  for (int joint = 0; joint < joints; ++joint) {
    for (const Role role : each_joint) result.columns.push_back({role, joint});
  }
  return result;
}

/// What recorders write for a joint.
const std::vector<Roles>& usual_patterns() {
  static const std::vector<Roles> patterns{
      {X, Y, Z},
      {X, Y, Z, Confidence},
      {Confidence, X, Y, Z},
      {Skip, X, Y, Z},
      {X, Y, Z, TurnW, TurnX, TurnY, TurnZ},
      {TurnW, TurnX, TurnY, TurnZ, X, Y, Z},
      {X, Y, Z, TurnW, TurnX, TurnY, TurnZ, Confidence},
      {X, Y, Z, Confidence, TurnW, TurnX, TurnY, TurnZ},
      {Confidence, X, Y, Z, TurnW, TurnX, TurnY, TurnZ},
  };
  return patterns;
}

/// How badly the rows fit. Confidences have to be scores or levels, and quaternions of unit length.
float misfit(const Grid<double>& rows, const Columns& columns, const Layout& layout) {
  Body body;
  body.position = Grid<Vec3>(columns.joint_count);
  Sighting sighting;
  columns.prepare(sighting);
  int odd = 0;
  for (int row = 0; row < rows.rows(); ++row) {
    for (int column = 0; column < size_of(columns.columns); ++column)
      store(columns.columns[column], static_cast<float>(rows(row, column)), sighting);
    body.position.append(sighting.position);
    for (const float score : sighting.confidence)
      odd += score < 0 || (score > 1 && score != 2 && score != 3) ? 1 : 0;
    for (const Quat& turn : sighting.orientation)
      odd += turn.norm() > 0 && std::abs(turn.norm() - 1) > 0.1F ? 1 : 0;
  }
  if (20 * odd > rows.rows() * columns.joint_count) return 1e9F;
  // MediaPipe's image landmarks overstate their depth about threefold.
  constexpr float kImageDepthScale = 0.3F;
  float rough = 1e9F;
  for (const float depth_scale : {1.0F, kImageDepthScale}) {
    for (Vec3& point : body.position.cells()) point.z() *= depth_scale;
    const BodyView::Fit fit = BodyView(body, match_in_order(layout, columns.joint_count)).human_fit();
    if (fit.reason.empty()) return fit.misfit;
    if (fit.is_only_rough()) rough = std::min(rough, fit.misfit);
    if (layout.name != "mediapipe-33") break;
  }
  return rough;
}

}  // namespace

Role role_of_extra(const Grid<double>& rows, int column) {
  std::vector<double> values;
  for (int row = 0; row < rows.rows(); ++row) {
    if (std::isfinite(rows(row, column))) values.push_back(rows(row, column));
  }
  if (values.empty()) return Skip;
  const bool rises = std::ranges::is_sorted(values);
  const bool whole = std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
  const std::size_t count = values.size();
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  if (rises && values.size() > 1 && 8 * values.size() > count) {
    // A recorder may skip frames, but no clock in milliseconds takes such small steps.
    constexpr double kLongestFrameStep = 4;
    return whole && values.back() - values.front() < kLongestFrameStep * static_cast<double>(values.size())
               ? Frame
               : Time;
  }
  return whole && values.size() <= 8 ? Id : Skip;
}

void Columns::prepare(Sighting& sighting) const {
  sighting.position.assign(joint_count, Vec3::Zero());
  sighting.confidence.assign(has(Confidence) ? joint_count : 0, kNoNumber);
  sighting.orientation.assign(has(TurnW) || has(TurnX) || has(TurnY) || has(TurnZ) ? joint_count : 0,
                              Quat(0, 0, 0, 0));
}

Columns columns_from_layout(const Layout& layout) {
  const auto roles = [](const std::vector<std::string>& names) {
    constexpr std::array<std::string_view, 12> kNames{"x",  "y",          "z",    "qx",    "qy", "qz",
                                                      "qw", "confidence", "time", "frame", "id", "skip"};
    Roles result;
    for (const std::string& name : names)
      result.push_back(static_cast<Role>(std::ranges::find(kNames, name) - kNames.begin()));
    return result;
  };
  return repeated(roles(layout.first_columns), roles(layout.joint_columns), size_of(layout.joints));
}

Columns columns_from_numbers(const Grid<double>& rows, const std::vector<Layout>& layouts) {
  Columns best;
  float best_misfit = 1e9F;
  for (const Layout& layout : layouts) {
    if (layout.by_name_only || (!layout.is_guessed && layouts.size() > 1)) continue;
    std::vector<int> counts = layout.padded_counts;
    counts.push_back(size_of(layout.joints));
    for (const int joints : counts) {
      for (const Roles& pattern : usual_patterns()) {
        const int spare = rows.columns() - joints * size_of(pattern);
        for (int leading = std::min(spare, kMostLeadingColumns);
             leading >= std::max(0, spare - kMostTrailingColumns); --leading) {
          Columns tried = repeated(Roles(leading, Skip), pattern, joints);
          if (const float value = misfit(rows, tried, layout); value < best_misfit)
            std::tie(best, best_misfit) = std::pair(std::move(tried), value);
        }
      }
    }
  }
  if (best.columns.empty()) {
    // OpenPose's 18 and 25 points as x y, which is what 3d-pose-baseline's smoothed.txt holds.
    if (rows.columns() == 36 || rows.columns() == 50) {
      fail("holds 2D keypoints ({} numbers a line), as smoothed.txt does; give the pos.txt beside it",
           rows.columns());
    }
    fail("its {} make no human body under {}; describe them with --layout FILE.json",
         counted(rows.columns(), "column"),
         layouts.size() == 1
             ? fmt::format("the layout {}, which has {} joints", layouts[0].name, layouts[0].joints.size())
             : "any built-in layout");
  }
  best.quaternion_order_known = false;
  const int first_joint =
      static_cast<int>(std::ranges::find(best.columns, X, &Column::role) - best.columns.begin());
  const int used = size_of(best.columns);
  best.columns.resize(rows.columns());
  for (int column = 0; column < rows.columns(); ++column) {
    if (best.columns[column].role != Skip || (column >= first_joint && column < used)) continue;
    const Role role = role_of_extra(rows, column);
    if (!best.has(role) && (role != Id || column < first_joint)) best.columns[column].role = role;
  }
  return best;
}

}  // namespace posebake
