#include "posebake/interpret/picture.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/names.hpp"
#include "posebake/interpret/lens.hpp"
#include "posebake/interpret/lift.hpp"
#include "posebake/interpret/rays.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

using enum Point;
using namespace std::string_literals;
using Size = Eigen::Array2f;

/// In lengths of the picture's longer side: about 64 degrees across it, as a phone or a webcam has.
constexpr float kUsualFocalLength = 0.8F;
/// Normalised coordinates run from 0 to 1, and a trunk that is half out of view a little further.
constexpr float kMostNormalised = 1.5F;
/// A trunk is at least this many pixels long.
constexpr float kFewestPixels = 12;
/// Depth counts from the hips if they are within this share of the trunk's length from zero.
constexpr float kHipDepthShare = 0.1F;
/// A depth whose scale is off by this factor, with this much less misfit, is in no common unit with x and y.
constexpr float kOtherUnit = 2;
constexpr float kClearGain = 1;
/// World landmarks belong to the picture's if they explain this share of its variance along both axes.
constexpr float kLeastAgreement = 0.4F;
/// Videos are seldom of another shape than 16:9, upright or not, so another has to fit by this much better.
constexpr float kRareAspectMisfit = 0.25F;
/// Normalised keypoints run from -1 to 1 if the trunk is often this far below zero.
constexpr float kCentredBelow = -0.1F;
/// The videos that pixels may come from, smallest first.
constexpr std::array<std::array<float, 2>, 8> kUsualSizes{{{640, 480},
                                                           {1280, 720},
                                                           {720, 1280},
                                                           {1920, 1080},
                                                           {1080, 1920},
                                                           {2560, 1440},
                                                           {3840, 2160},
                                                           {2160, 3840}}};

/// What the landmarks' numbers alone show.
struct Extent {
  Eigen::AlignedBox2f box;  ///< Of the trunk in most frames.
  float trunk;              ///< Its length in x and y.
  bool is_y_up;
  bool has_depth_from_hips;

  bool is_normalised() const { return box.max().maxCoeff() < kMostNormalised; }
};

Extent extent_of(const BodyView& body) {
  const auto along = [&](int axis, float share) {
    return percentile(body.values([&](int frame) {
      return midpoint(body.middle(frame, LeftHip), body.middle(frame, LeftShoulder))[axis];
    }),
                      share, -1);
  };
  const auto rise = [&](int frame) -> Vec3 {
    return body.middle(frame, LeftShoulder) - body.middle(frame, LeftHip);
  };
  const float trunk = median(body.values([&](int frame) { return rise(frame).head<2>().norm(); }));
  return {
      {Eigen::Vector2f(along(0, 0.1F), along(1, 0.1F)), Eigen::Vector2f(along(0, 0.98F), along(1, 0.98F))},
      trunk,
      median(body.values([&](int frame) { return rise(frame).y(); })) > trunk / 2,
      percentile(body.values([&](int frame) { return std::abs(body.middle(frame, LeftHip).z()); }), 0.9F,
                 trunk) < kHipDepthShare * trunk};
}

bool is_picture(const BodyView& body, const Extent& extent, bool has_size) {
  const bool has_depth = percentile(body.values([&](int frame) {
                           return std::abs((body.at(frame, LeftShoulder) - body.at(frame, RightHip)).z());
                         }),
                                    0.9F) > 0;
  if (!has_depth || !(extent.box.min().minCoeff() > 0)) return false;
  if (extent.is_normalised()) return extent.has_depth_from_hips && (!extent.is_y_up || has_size);
  if (extent.trunk < kFewestPixels) return false;
  if (extent.has_depth_from_hips && (has_size || !extent.is_y_up)) return true;
  const Vec3 scale = fit_axis_scales(body, 1);
  const float misfit = shape_misfit(body, scale) + kClearGain;
  const bool is_other_unit = std::max(scale.z(), 1 / scale.z()) > kOtherUnit;
  return has_size || (is_other_unit && misfit < shape_misfit(body, Vec3::Ones()));
}

/// The picture's units in a metre of the world landmarks along x and y; nothing unless those are hip-centred
/// and match.
std::optional<Size> picture_per_world(const BodyView& picture, const BodyView& world) {
  Size both = Size::Zero();
  Size in_picture = Size::Constant(1e-20F);
  Size in_world = in_picture;
  for (int frame = 0; frame < world.frames(); ++frame) {
    for (const auto& [from, to] : kSizingBones) {
      const Size a = (picture.at(frame, to) - picture.at(frame, from)).head<2>();
      const Size b = (world.at(frame, to) - world.at(frame, from)).head<2>();
      if (!a.allFinite() || !b.allFinite()) continue;
      both += a * b;
      in_picture += a * a;
      in_world += b * b;
    }
  }
  const bool is_centred =
      median(world.values([&](int frame) { return world.middle(frame, LeftHip).norm(); })) <
      kHipDepthShare * world.leg_length();
  if (!is_centred || !(both > 0).all() || !(both * both > kLeastAgreement * in_picture * in_world).all())
    return std::nullopt;
  return Size(std::sqrt(in_picture.x() / in_world.x()), std::sqrt(in_picture.y() / in_world.y()));
}

Size usual_size_around(const BodyView& body) {
  Size furthest = Size::Zero();
  for (const auto& bone : kSizingBones) {
    for (const int axis : {0, 1})
      furthest[axis] = std::max(
          furthest[axis],
          percentile(body.values([&](int frame) { return body.at(frame, bone.second)[axis]; }), 0.9F));
  }
  for (const auto& [width, height] : kUsualSizes) {
    if (furthest.x() < width && furthest.y() < height) return {width, height};
  }
  return furthest.max(1);
}

/// The usual shape of picture in which normalised keypoints, once lifted, are most like a rigid body.
float aspect_of_keypoints(const Body& body, const JointMatch& match, const Lens& square_lens,
                          const Recording& clock) {
  constexpr int kTriedRows = 150;
  std::vector<std::pair<float, float>> fits;
  for (const float aspect : kUsualAspects) {
    Lens lens = square_lens;
    lens.scale *= Eigen::Array3f(aspect, 1, 1) / std::max(aspect, 1.0F);
    const BodyView lifted(with_depth(body, match, lens, clock, (body.position.rows() / kTriedRows) | 1), {},
                          match);
    fits.emplace_back(shape_misfit(lifted, lens.scale) + (fits.size() < 2 ? 0 : kRareAspectMisfit), aspect);
  }
  return std::ranges::min(fits).second;
}

float tangent(float angle) { return sine_and_cosine(angle).sine / sine_and_cosine(angle).cosine; }

}  // namespace

Eigen::Array2f parse_picture_size(std::string_view text) {
  const std::string lower = lowercase(text);
  const std::vector<std::string_view> sides = split(lower, 'x');
  const double width = parse_number(sides.front()).value_or(0);
  const double height = parse_number(sides.back()).value_or(0);
  if (sides.size() != 2 || !is_picture_size(width, height))
    fail("input.size must be a width and a height in pixels, such as 1920x1080, not {}", quote(text));
  return {static_cast<float>(width), static_cast<float>(height)};
}

void separate_pictures(Dump& dump) {
  const int half = dump.joint_count / 2;
  std::array<std::vector<int>, 2> sets;
  std::vector<std::string> keys;
  const bool is_named = size_of(dump.joint_names) == dump.joint_count;
  for (int joint = 0; joint < dump.joint_count; ++joint) {
    const std::string key =
        is_named ? name_key(dump.joint_names[joint]) : std::to_string(joint % std::max(half, 1));
    const auto first = std::ranges::find(keys, key);
    if (first == keys.end()) {
      keys.push_back(key);
      sets[0].push_back(joint);
      sets[1].push_back(-1);
    } else {
      sets[1][first - keys.begin()] = joint;
    }
  }
  constexpr int kMediaPipeJoints =
      33;  // No other tracker writes both, and other counts have layouts of their own.
  if (dump.bodies.empty() || size_of(keys) != half || std::ranges::count(sets[1], -1) > 0 ||
      (!is_named && half != kMediaPipeJoints))
    return;
  // World landmarks are centred on the hips, so they lie on both sides of zero.
  std::array<int, 2> negative{};
  const Grid<Vec3>& sample = dump.bodies.front().position;
  for (int row = 0; row < sample.rows(); row += sampling_step(sample.rows())) {
    for (const std::size_t set : {0, 1}) {
      for (const int joint : sets[set]) negative[set] += sample(row, joint).head<2>().minCoeff() < 0 ? 1 : 0;
    }
  }
  if (negative[1] > negative[0]) std::swap(sets[0], sets[1]);
  if (4 * std::min(negative[0], negative[1]) >= std::max(negative[0], negative[1])) return;
  for (Body& body : dump.bodies) {
    body.picture = body.position.picked(sets[1], Vec3::Zero());
    body.position = body.position.picked(sets[0], Vec3::Zero());
    if (!body.confidence.empty()) {
      // Often only one of the two sets has confidences.
      const Grid<float> other = body.confidence.picked(sets[1], 0);
      body.confidence = body.confidence.picked(sets[0], 0);
      for (std::size_t cell = 0; cell < other.cells().size(); ++cell)
        body.confidence.cells()[cell] = std::fmin(body.confidence.cells()[cell], other.cells()[cell]);
    }
    body.quaternions = {};
  }
  std::vector<std::string> names;
  for (std::size_t at = 0; is_named && at < sets[0].size(); ++at)
    names.push_back(dump.joint_names[sets[0][at]]);
  dump.joint_names = std::move(names);
  dump.joint_count = half;
}

bool has_scores_for_depth(const Body& body, const JointMatch& match) {
  const auto is_negative = [](const Vec3& joint) { return joint.z() < 0; };
  if (!body.picture.empty() || std::ranges::any_of(body.position.cells(), is_negative)) return false;
  const BodyView view(body, match);
  const Extent extent = extent_of(view);
  if (!(extent.box.min().minCoeff() > 0)) return false;
  if (extent.is_normalised()) {
    const auto is_past_one = [](const Vec3& joint) { return joint.z() > 1; };
    return !extent.is_y_up && std::ranges::none_of(body.position.cells(), is_past_one) &&
           shape_misfit(view, {1, 1, 0}) + kClearGain < shape_misfit(view, Vec3::Ones());
  }
  if (extent.trunk < kFewestPixels) return false;
  const Vec3 scale = fit_axis_scales(view, 1);
  return scale.z() > kOtherUnit && shape_misfit(view, scale) + kClearGain > shape_misfit(view, {1, 1, 0});
}

std::optional<Lens> place_on_rays(Dump& dump, const Body& main, const JointMatch& match,
                                  const ReadOptions& options, const Recording& clock, bool is_flat,
                                  Notes& notes) {
  const bool has_world = !main.picture.empty();
  const BodyView picture(has_world ? main.picture : main.position, main.confidence, match);
  const Extent extent = extent_of(picture);
  std::optional<Size> size;
  if (is_picture_size(dump.picture_width, dump.picture_height))
    size = Size(dump.picture_width, dump.picture_height);
  if (options.size != "auto") size = parse_picture_size(options.size);
  const std::optional<Size> per_world =
      has_world ? picture_per_world(picture, BodyView(main, match)) : std::nullopt;
  if (!is_flat &&
      (has_world ? !per_world
                 : options.unit != "auto" || !is_picture(picture, extent, options.size != "auto")))
    return std::nullopt;

  std::vector<std::string> assumed;
  std::optional<float> aspect = !extent.is_normalised() ? 1
                                : size                  ? std::optional(size->x() / size->y())
                                                        : std::nullopt;
  if (!aspect && per_world) aspect = per_world->y() / per_world->x();
  const bool is_y_up = options.up == "auto" ? extent.is_y_up && !has_world : options.up == "+y";
  // The lens of a square picture, whose side is 1.
  Lens lens{Size::Constant(0.5F), {1, is_y_up ? -1.0F : 1.0F, 1}, kUsualFocalLength};
  if (extent.is_normalised() && is_flat && extent.box.min().minCoeff() < kCentredBelow)
    lens = {Size::Zero(), lens.scale / 2, lens.focal_length};
  if (!aspect && is_flat) aspect = aspect_of_keypoints(main, match, lens, clock);
  const Vec3 scale = has_world ? Vec3(*aspect, 1, 0)
                     : is_flat ? Vec3(*aspect, 1, 1)
                               : fit_axis_scales(picture, aspect);
  if (!size) {
    size = extent.is_normalised() ? Size(scale.x(), 1) : usual_size_around(picture);
    assumed.push_back(extent.is_normalised()
                          ? fmt::format("a picture {:.2f} times as wide as high (--input-size)", scale.x())
                          : fmt::format("a picture of {:.0f}x{:.0f} (--input-size)", size->x(), size->y()));
  }
  const float width = size->x() / size->maxCoeff();
  if (!extent.is_normalised()) lens.centre = *size / 2;
  lens.scale *= (scale * (extent.is_normalised() ? size->y() : 1) / size->maxCoeff()).array();
  if (options.fov_deg > 0)
    lens.focal_length = width / (2 * tangent(radians(static_cast<float>(options.fov_deg)) / 2));
  if (is_flat) {
    for (Body& body : dump.bodies) body.position = with_depth(body, match, lens, clock);
    notes.push_back({"read", "inferred_depth", "2D keypoints, whose depth is inferred from typical poses"});
  }
  if (options.fov_deg == 0) {
    const auto placed = [&](float focal_length) {
      return BodyView(on_rays(main, match, {lens.centre, lens.scale, focal_length}, clock.fps),
                      main.confidence, match);
    };
    const std::optional<float> fitted = fit_focal_length(placed, kUsualFocalLength);
    lens.focal_length = fitted.value_or(kUsualFocalLength);
    assumed.push_back(fmt::format("{} field of view of {:.0f} degrees (--input-fov)",
                                  fitted ? "from the floor, a" : "a usual",
                                  2 * degrees(arctangent(width / 2, lens.focal_length))));
  }
  if (!has_world) assumed.emplace_back("a performer of typical size");
  for (Body& body : dump.bodies) {
    if (has_world && body.picture.empty())
      body.picture = Grid<Vec3>(body.position.rows(), body.position.columns(), Vec3::Zero());
    body.position = on_rays(body, match, lens, clock.fps);
  }
  notes.push_back({.stage = "read",
                   .kind = "image_space",
                   .text = (is_flat ? "keypoints"s : "image landmarks"s) + " taken as camera rays" +
                           (assumed.empty() ? "" : ", assuming " + joined(assumed)),
                   .figures = {{"fov_deg", 2 * degrees(arctangent(width / 2, lens.focal_length))},
                               {"width_percent", 100 * size->x() / size->y()}}});
  return lens;
}

}  // namespace posebake
