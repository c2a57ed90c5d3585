// The camera behind image landmarks: how a landmark becomes a ray, and a relative depth a distance along it.
#pragma once

#include <functional>

#include "posebake/formats/joints/body_view.hpp"

namespace posebake {

/// Rays are in the camera's axes, with X to the right, Y down and Z ahead.
struct Lens {
  Eigen::Array2f centre;  ///< Of the picture, in the file's coordinates.
  /// What one unit of the file's x, y and z is in lengths of the picture's longer side. It is negative for a
  /// y that points up.
  Eigen::Array3f scale;
  float focal_length = 1;  ///< In the same lengths.

  Vec3 ray(const Vec3& landmark) const {
    const Eigen::Array2f place = (landmark.head<2>().array() - centre) * scale.head<2>();
    return Vec3(place.x(), place.y(), focal_length).normalized();
  }

  /// Where a landmark lies if the landmark `hips` is at a distance of 1.
  Vec3 lifted(const Vec3& landmark, const Vec3& hips) const {
    const Vec3 axis = ray(hips);
    return on_ray(landmark, axis, 1 + (landmark.z() - hips.z()) * scale.z() * axis.z() / focal_length);
  }

  /// The point of a landmark's ray that is `depth` along the unit `axis`.
  Vec3 on_ray(const Vec3& landmark, const Vec3& axis, float depth) const {
    constexpr float kLeastCosine = 0.1F;  // A landmark far outside the picture must not go behind the camera.
    const Vec3 own = ray(landmark);
    return own * (depth / std::max(own.dot(axis), kLeastCosine));
  }
};

/// The bones by which a body's size in the picture is taken.
inline constexpr std::array<std::pair<Point, Point>, 12> kSizingBones{
    {{Point::LeftHip, Point::LeftKnee},
     {Point::RightHip, Point::RightKnee},
     {Point::LeftKnee, Point::LeftAnkle},
     {Point::RightKnee, Point::RightAnkle},
     {Point::LeftShoulder, Point::LeftElbow},
     {Point::RightShoulder, Point::RightElbow},
     {Point::LeftElbow, Point::LeftWrist},
     {Point::RightElbow, Point::RightWrist},
     {Point::LeftHip, Point::LeftShoulder},
     {Point::RightHip, Point::RightShoulder},
     {Point::LeftHip, Point::RightHip},
     {Point::LeftShoulder, Point::RightShoulder}}};

/// A typical adult's, in metres.
inline constexpr std::array<float, 12> kTypicalSizingBones{0.42F, 0.42F, 0.40F, 0.40F, 0.27F, 0.27F,
                                                           0.24F, 0.24F, 0.52F, 0.52F, 0.2F,  0.33F};

/// The shapes that videos usually have. The first two are by far the most common.
inline constexpr std::array kUsualAspects{16.0F / 9, 9.0F / 16, 4.0F / 3, 3.0F / 4, 1.0F};

/// How unlike a rigid human body the landmarks are once each axis is multiplied by `scale`. A difference of 1
/// is clear.
float shape_misfit(const BodyView& landmarks, const Vec3& scale);

/// The scale of each axis, against y, that gives the least of that. That of x is `aspect`, if it is known.
Vec3 fit_axis_scales(const BodyView& landmarks, std::optional<float> aspect);

/// The focal length at which the floor is square to the standing body, drawn towards `usual` as far as the
/// take leaves it open. Nothing unless the camera looks up or down at someone who comes and goes. `placed`
/// gives the body in the camera's axes for a focal length.
std::optional<float> fit_focal_length(const std::function<BodyView(float)>& placed, float usual);

}  // namespace posebake
