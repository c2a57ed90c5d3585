#include "posebake/formats/tree/axes.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "posebake/formats/names.hpp"
#include "posebake/formats/tree/joints.hpp"

namespace posebake {
namespace {

/// The axis that should be the joints is taken for time if its steps are smaller than this share of the
/// other's.
constexpr double kTimeStepShare = 0.5;

double number_at(Value array, const ArrayShape& index) {
  for (const std::size_t at : index) array = array[at];
  return array.number();
}

/// The mean step between neighbours along `axis`, near the middle of the array.
double usual_step_along(Value array, const ArrayShape& shape, std::size_t axis, std::size_t other) {
  constexpr std::size_t kMostTried = 40;
  const auto start = [&](std::size_t along) {
    return (shape[along] - std::min(shape[along], kMostTried)) / 2;
  };
  double sum = 0;
  double count = 0;
  ArrayShape index(shape.size());
  for (std::size_t line = 0; line < std::min(shape[other], kMostTried); ++line) {
    index[other] = start(other) + line;
    for (std::size_t step = 1; step < std::min(shape[axis], kMostTried); ++step) {
      index[axis] = start(axis) + step - 1;
      const double before = number_at(array, index);
      ++index[axis];
      // A zero is a point that was not seen.
      if (const double after = number_at(array, index); std::isfinite(after - before) && before * after != 0)
        std::tie(sum, count) = std::pair(sum + std::abs(after - before), count + 1);
    }
  }
  return sum / count;
}

/// The array's axis for each of the usual ones. Empty if it cannot hold joints.
ArrayShape usual_order(Value array, const ArrayShape& shape, bool may_hold_frames) {
  const std::size_t rank = shape.size();
  ArrayShape order(rank);
  std::iota(order.begin(), order.end(), 0);
  const auto is_point = [&](std::size_t axis) { return shape[axis] >= 2 && shape[axis] <= 4; };
  if (rank > 2 && !is_point(rank - 1) && is_point(rank - 2) && shape[rank - 3] >= kFewestJoints) {
    std::swap(order[rank - 1], order[rank - 2]);
  } else if (rank == 3 && !is_point(2) && is_point(0) && may_hold_frames) {
    return {1, 2, 0};
  } else if (const JointsForm form = joints_form(array); form.width == 1 || rank < 3) {
    constexpr std::array<std::size_t, 2> kFeatureCounts{251, 263};
    return form.count < kFewestJoints || std::ranges::count(kFeatureCounts, shape.back()) > 0 ? ArrayShape()
                                                                                              : order;
  }
  if (!may_hold_frames) return order;
  // There are fewer people than frames. A body moves less from frame to frame than its joints lie apart.
  std::size_t& frames = order[rank > 3 && shape[rank - 4] > shape[rank - 3] ? rank - 4 : rank - 3];
  std::size_t& joints = order[rank - 2];
  if (shape[frames] >= 3 * kFewestJoints &&
      usual_step_along(array, shape, joints, frames) <
          kTimeStepShare * usual_step_along(array, shape, frames, joints))
    std::swap(frames, joints);
  return shape[joints] < kFewestJoints ? ArrayShape() : order;
}

/// `numbers` have `shape`, and the result has its axes in `order`.
Value permuted(const std::vector<float>& numbers, const ArrayShape& shape, const ArrayShape& order,
               ValueTree& tree) {
  const std::string_view bytes =
      tree.keep({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float)});
  const ArrayShape strides = fortran_strides({shape.rbegin(), shape.rend()});
  StridedArray array{.load = [bytes] { return bytes; }};
  for (const std::size_t axis : order) {
    array.shape.push_back(shape[axis]);
    array.strides.push_back(strides[shape.size() - 1 - axis]);
  }
  return tree.array(std::move(array));
}

}  // namespace

Value in_usual_order(Value joints, bool may_hold_frames, ValueTree& tree) {
  const bool is_array = joints.is_list() && joints.identity() == nullptr;
  if (!is_array && (!may_hold_frames || !joints.is_list() || joints.leaf().is_object())) return joints;
  const ArrayShape shape = joints.shape();
  if (std::ranges::count(shape, 0) > 0) return {};
  if (std::ranges::max(shape) > kMaxFrames)
    fail("has {} frames; the limit is {}", std::ranges::max(shape), kMaxFrames);
  const ArrayShape order = usual_order(joints, shape, may_hold_frames);
  if (order.empty() && is_array) {
    fail("holds an array of shape ({}), where joints have (frames, joints, 3){}", fmt::join(shape, ", "),
         std::ranges::count(shape, 263) > 0
             ? "; these are HumanML3D's features, so give the joints that are made from them"
             : "");
  }
  std::vector<float> numbers;
  return std::ranges::is_sorted(order) || !append_numbers(joints, shape, numbers)
             ? joints
             : permuted(numbers, shape, order, tree);
}

Value joined_tracks(Value object, ValueTree& tree) {
  const Value names = tree.list();
  const Value joined = tree.object();
  std::vector<float> numbers;
  ArrayShape shape;
  for (const ValueMember& member : object.members()) {
    const ArrayShape own = member.value.shape();
    if (own.size() == 2 && own[1] >= 2 && own[1] <= 4 && (shape.empty() || own == shape) &&
        is_joint_key(name_key(member.name))) {
      shape = own;
      if (!append_numbers(member.value, shape, numbers)) return {};
      ValueTree::contents(names).items.push_back(Value::of_text(member.name));
    } else {
      ValueTree::contents(joined).members.push_back(member);
    }
  }
  if (names.size() < kFewestJoints) return {};
  std::vector<ValueMember>& members = ValueTree::contents(joined).members;
  members.push_back({"joints", permuted(numbers, {names.size(), shape[0], shape[1]}, {1, 0, 2}, tree)});
  members.push_back({"joint_names", names});
  return joined;
}

}  // namespace posebake
