// A motion as pose estimators save it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "posebake/core/motion.hpp"
#include "posebake/core/space.hpp"

namespace posebake::generator {

/// A row for each frame and a column for each joint of a built-in layout, in `space`. The joints'
/// order is spelt out here, and not taken from the layouts that are under test.
Grid<Vec3> estimated(const Motion& motion, const std::string& layout, const Space& space = {});

struct NumpyStyle {
  std::string type = "<f4";
  bool fortran_order = false;
};

/// `value(index)` gives each element.
std::string npy(const std::vector<int>& shape, const std::function<double(const std::vector<int>&)>& value,
                const NumpyStyle& style = {});
std::string npy(const Grid<Vec3>& joints, const NumpyStyle& style = {});

/// A ZIP archive of named members.
std::string npz(const std::vector<std::pair<std::string, std::string>>& members, bool deflated);

/// OpenPose's 25 joints by name, in millimetres.
std::string trc(const Motion& motion);

/// Human3.6M's joints, mirrored with Z up, for each of `people` and without ids. Their order changes from
/// frame to frame.
std::string mmpose_json(const std::vector<Motion>& people);

}  // namespace posebake::generator
