// Figures for the faults that animators mend by hand.
#pragma once

#include <optional>

#include "posebake/core/motion.hpp"
#include "posebake/core/point_tracks.hpp"
#include "posebake/core/recording.hpp"

namespace posebake {

/// A figure is empty where there was nothing to measure it on. Frames are of 1/30 s, whatever the take's
/// rate.
struct Quality {
  std::optional<double> slide_cm_per_s;  ///< The mean speed over the floor of an ankle that should stand.
  std::optional<double> shake_mm_per_frame2;  ///< The mean acceleration of the 12 limb joints.
  std::optional<double> pops_per_minute;      ///< A limb bone rolls by over 45 degrees in one frame.
  std::optional<double>
      distance_mm;  ///< The mean distance of those joints from the input, relative to the hips.
  std::optional<double> whips_per_minute;  ///< A limb bone rolls by over 90 degrees in three frames.
  std::optional<double> snaps_per_minute;  ///< A knee or an elbow bends by over 60 degrees in one frame.
};

struct QualityFigure {
  const char* key;  ///< In reports.
  const char* label;
  std::optional<double> Quality::*value;
};

inline constexpr std::array<QualityFigure, 6> kQualityFigures{{
    {"slide_cm_per_s", "slide, cm/s", &Quality::slide_cm_per_s},
    {"shake_mm_per_frame2", "shake, mm/frame²", &Quality::shake_mm_per_frame2},
    {"pops_per_minute", "pops a minute", &Quality::pops_per_minute},
    {"distance_mm", "from the input, mm", &Quality::distance_mm},
    {"whips_per_minute", "whips a minute", &Quality::whips_per_minute},
    {"snaps_per_minute", "snaps a minute", &Quality::snaps_per_minute},
}};

/// Where the input itself shows the lower foot at rest, along the axes that its source knows. The rule is
/// fixed and shares nothing with the search for contacts to plant, so a contact that the search misses shows
/// as slide.
Contacts standing_feet(const PointTracks& input, Travel travel);

/// Slide counts in `standing`. `input` has the motion's frames, and may be null. It is turned by `tilt`.
Quality measure_quality(const Motion& motion, const Contacts& standing, const PointTracks* input = nullptr,
                        const Quat& tilt = Quat::Identity());

/// The figures that need no rotations. `origin` is added to the joints in each frame, and may be empty.
Quality measure_joints(const PointTracks& joints, std::span<const Vec3> origin, const Contacts& standing,
                       const PointTracks* input, const Quat& tilt = Quat::Identity());

}  // namespace posebake
