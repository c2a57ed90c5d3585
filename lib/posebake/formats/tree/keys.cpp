#include "posebake/formats/tree/keys.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "posebake/core/text.hpp"
#include "posebake/formats/io/frame_files.hpp"

namespace posebake {
namespace {

/// Of a longer key, only the end is looked at.
constexpr std::size_t kLongestKey = 48;

std::string_view end_of_key(std::string_view key) {
  return key.substr(key.size() - std::min(key.size(), kLongestKey));
}

std::unordered_map<std::string_view, TreeKey> key_meanings() {
  using enum TreeKey;
  const std::initializer_list<std::pair<TreeKey, std::string_view>> spellings{
      {JointNames, "jointnames keypointnames landmarknames"},
      {ScoreNames, "blendshapenames faceblendshapenames blendshapesnames"},
      {Fps, "fps framerate tickspersecond mocapframerate videofps"},
      {Width, "width imagewidth videowidth framewidth"},
      {Height, "height imageheight videoheight frameheight"},
      {Frames, "frames instanceinfo data records"},
      {Repetitions, "numrepetitions"},
      {FlatHandMean, "flathandmean"},
      {Scaling, "smplscaling"},
      {Shape, "betas shapes shapeparameters smplbetas"},
      {Time, "time times timestamp timestamps relativetime t"},
      {Seconds, "timesec timeseconds timestampsec timestampseconds seconds"},
      {Milliseconds, "recordtimestamp timestampms timestampsms timems"},
      {Microseconds, "timestampusec timestampus devicetimestampusec"},
      {FrameNumber, "frame frameid frameids frameidx framenum framenumber frameindex frameindices"},
      {Picture, "imageid"},
      {Id, "id bodyid trackingid trackid trackids tid personid"},
      {TrackIndex, "idx"},
      {Category, "categoryid"},
      {Tracked, "tracked istracked"},
      {UnseenFor, "trackedtime"},
      {Length, "lengths"},
      {Bodies, "bodies bodylist instances people persons skeletons annots smpl"},
      {WorldJoints,
       "jointpositions keypoints3d poseworldlandmarks worldlandmarks landmarksworld joints3d posekeypoints3d "
       "predkeypoints3d"},
      {Joints,
       "joints keypoints keypoint landmarks landmark poselandmarks imagelandmarks normalizedlandmarks "
       "posekeypoints posekeypoints2d skeleton body"},
      {Orientations, "jointorientations"},
      {Confidences, "jointconfidence jointconfidences keypointscores keypointconfidence scores"},
      {Camera, "camera predcamt"},
      {Hands, "hands handlandmarks multihandlandmarks"},
      {WorldHands, "handworldlandmarks multihandworldlandmarks"},
      {LeftHand, "lefthandlandmarks lefthand"},
      {RightHand, "righthandlandmarks righthand"},
      {LeftWorldHand, "lefthandworldlandmarks handleftkeypoints3d"},
      {RightWorldHand, "righthandworldlandmarks handrightkeypoints3d"},
      {FaceScores, "faceblendshapes faceblendshape blendshapes blendshapescores"},
      {FullPose, "poses pose fullpose smplposes smplpose poseworld poseaa thetas smplthetas"},
      {Root, "globalorient rootorient rootpose smplxrootpose"},
      {RootAboutOrigin, "rh"},
      {BodyPose, "bodypose posebody smplxbodypose"},
      {Translation,
       "trans transl th transworld translation bodytranslation smpltrans roottrans camtrans predcamtfull"},
      {HandPoses, "posehand handpose"},
      {LeftHandPose, "lefthandpose lhandpose smplxlhandpose"},
      {RightHandPose, "righthandpose rhandpose smplxrhandpose"},
      {JawPose, "jawpose posejaw smplxjawpose"},
      {EyePoses, "poseeye"},
      {LeftEyePose, "leyepose"},
      {RightEyePose, "reyepose"},
      {Expression, "headpose expression faceexpression"},
      {Name, "name jointtype jointname"},
      {Position, "position pos"},
      {Orientation, "orientation rotation quaternion"},
      {Confidence, "confidence confidencelevel trackingstate score visibility visible"},
      {X, "x camerax"},
      {Y, "y cameray"},
      {Z, "z cameraz"},
      {W, "w"},
      {TurnX, "orientationx qx"},
      {TurnY, "orientationy qy"},
      {TurnZ, "orientationz qz"},
      {TurnW, "orientationw qw"},
      {Vector, "v"},
  };
  std::unordered_map<std::string_view, TreeKey> map;
  for (const auto& [meaning, words] : spellings) {
    for (const std::string_view word : split(words, ' ')) map.emplace(word, meaning);
  }
  return map;
}

}  // namespace

TreeKey tree_key(std::string_view key) {
  static const auto meanings = key_meanings();
  if (key == "time_s") return TreeKey::Seconds;  // Without its underscore it would be a plural.
  std::array<char, kLongestKey> letters{};
  std::size_t length = 0;
  for (const char c : end_of_key(key)) {
    if (c == '.' || c == '/') {
      length = 0;
    } else if (c != '_' && c != '-' && c != ' ') {
      letters[length++] = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
  }
  const std::string_view plain(letters.data(), length);
  if (const auto found = meanings.find(plain); found != meanings.end()) return found->second;
  return plain.ends_with("fps") || plain.ends_with("framerate") ? TreeKey::OtherRate : TreeKey::Other;
}

bool key_mentions(std::string_view key, std::initializer_list<std::string_view> words) {
  const std::string plain = lowercase(end_of_key(key));
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return plain.find(word) != std::string::npos; });
}

std::optional<NumberedKey> numbered_key(std::string_view key) {
  using Of = NumberedKey::Of;
  key = end_of_key(key);
  const std::size_t digits = key.find_first_of("0123456789");
  if (digits == std::string_view::npos) return std::nullopt;
  if (key_mentions(key, {".jpg", ".jpeg", ".png"}))
    return NumberedKey{number_in_name(key).value_or(0), Of::Frame};
  std::string word = lowercase(key.substr(0, digits));
  std::erase_if(word, [](char c) { return c == '_' || c == ' ' || c == '-'; });
  const std::optional<double> number = parse_number(key.substr(digits));
  if (!number) return std::nullopt;
  if (word.empty() || word == "frame") return NumberedKey{*number, word.empty() ? Of::Either : Of::Frame};
  if (word == "person" || word == "track" || word == "body" || word == "id")
    return NumberedKey{*number, Of::Person};
  return std::nullopt;
}

}  // namespace posebake
