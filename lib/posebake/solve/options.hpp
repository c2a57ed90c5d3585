// The settings of the solver's parts. docs/settings.md describes each.
#pragma once

#include <string>

namespace posebake {

struct RollOptions {
  bool enabled = true;     ///< Off: a straight limb keeps the roll of its last bent frame.
  float straight_deg = 6;  ///< A limb bent less than this says nothing about its roll.
  float exact_deg = 180;   ///< From this bend on, the roll is exactly that of the points.
  float steadiness = 1;
};

struct LimitOptions {
  bool enabled = true;
  float bend_deg = 160;        ///< Of a knee or an elbow.
  float spine_bend_deg = 120;  ///< Of the whole spine.
  float spine_twist_deg = 80;
  float neck_bend_deg = 65;  ///< Of the head against the chest.
  float neck_twist_deg = 80;
  float clavicle_deg = 45;
  float wrist_bend_deg = 70;
  float wrist_twist_deg = 110;
  float ankle_deg = 60;
  float arm_roll_deg = 150;  ///< Either way from the natural roll.
  float leg_roll_deg = 90;
  float turn_deg_per_s = 2100;  ///< Of the hips.
};

struct HeadOptions {
  bool enabled = true;  ///< Off: the head follows the chest.
  float pitch_deg = 0;  ///< Lifts the face.
};

struct OrientationOptions {
  bool enabled = true;  ///< Use the tracker's orientations where they add to its points.
  bool steady = true;   ///< Smooth them, and believe hands and feet only as far as they deserve.
  bool only = false;    ///< Take every rotation straight from them.
};

struct HandOptions {
  bool enabled = true;  ///< Off: hands follow the forearms, and there are no fingers.
  float curl_deg = 70;  ///< The most that a finger's joint bends.
  float open_deg = 70;  ///< A hand that bends less at the palm is relaxed. At 0 each joint takes that bend.
  std::string pose = "relaxed";  ///< Of a rig's fingers, where the source has none.
};

struct ClassicOptions {
  bool enabled = false;
  float scale = 0.001F;  ///< Metres in a millimetre of the source.
  float hips_lift_m = 0.05F;
  float neck_deg = 15;
};

struct SolveOptions {
  RollOptions roll;
  LimitOptions limits;
  HeadOptions head;
  OrientationOptions orientations;
  HandOptions hands;
};

}  // namespace posebake
