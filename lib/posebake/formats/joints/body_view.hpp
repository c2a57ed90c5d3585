// A look at a few frames of a dump as if it had a given layout: enough to tell whether it does.
#pragma once

#include "posebake/formats/joints/dump.hpp"

namespace posebake {

/// For each of a file's joints, the layout's joint that it is; null for none.
using JointMatch = std::vector<const LayoutJoint*>;

/// The file's first joints are the layout's, in its order.
JointMatch match_in_order(const Layout& layout, int joint_count);

/// The file's joint for each point; -1 for one that the layout lacks.
PerPoint<int> joints_by_point(const JointMatch& match);

class BodyView {
 public:
  /// Frames spread over `body`, whose missing points are NaN or zero.
  BodyView(const Body& body, const JointMatch& match) : BodyView(body.position, body.confidence, match) {}
  /// `confidence` may be empty. A point that has far less of it than the best of its frame counts as missing.
  BodyView(const Grid<Vec3>& position, const Grid<float>& confidence, const JointMatch& match);

  int frames() const { return size_of(poses_); }
  /// NaN where the point is missing, or the layout has none.
  const Vec3& at(int frame, Point point) const { return poses_[frame][point]; }
  Vec3 middle(int frame, Point point) const {
    return midpoint(at(frame, point), at(frame, on(Side::Right, point)));
  }
  Vec3 across(int frame, Point point) const { return at(frame, point) - at(frame, on(Side::Right, point)); }

  /// The finite values of `value(frame)`.
  template <class Value>
  std::vector<float> values(const Value& value) const {
    std::vector<float> found;
    for (int frame = 0; frame < frames(); ++frame) {
      if (const float one = value(frame); std::isfinite(one)) found.push_back(one);
    }
    return found;
  }

  /// Hip to knee to ankle in the file's unit, or what the trunk suggests where there are no legs.
  float leg_length() const;

  struct Fit {
    float misfit = 0;    ///< About 1 for a human, and many times that for joints taken in a wrong order.
    std::string reason;  ///< Empty unless no human could have these bones.
    bool has_human_proportions = false;

    /// Whether a poor tracker explains the misfit. Joints in a wrong order have more.
    bool is_only_rough() const {
      constexpr float kMostRoughMisfit = 16;
      return has_human_proportions && misfit < kMostRoughMisfit;
    }
  };
  Fit human_fit() const;

 private:
  std::vector<float> lengths(Point from, Point to) const;
  Fit fit_of_all_points() const;

  std::vector<PerPoint<Vec3>> poses_;
  std::vector<PerPoint<bool>> doubts_;
};

}  // namespace posebake
