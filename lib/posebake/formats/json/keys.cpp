#include "posebake/formats/json/keys.hpp"

#include <array>
#include <unordered_map>

#include "posebake/core/text.hpp"

namespace posebake {

JsonKey json_key(std::string_view key) {
  using enum JsonKey;
  static const auto meanings = [] {
    const std::initializer_list<std::pair<JsonKey, std::string_view>> spellings{
        {JointNames, "jointnames keypointnames"},
        {Fps, "fps framerate tickspersecond"},
        {Width, "width imagewidth videowidth framewidth"},
        {Height, "height imageheight videoheight frameheight"},
        {Bodies, "bodies instances people persons poses skeletons annots"},
        {ZedBodies, "bodylist"},
        {Time, "time timestamp relativetime t"},
        {Milliseconds, "recordtimestamp timestampms timems"},
        {Microseconds, "timestampusec timestampus devicetimestampusec"},
        {FrameNumber, "frame frameid framenum framenumber frameindex"},
        {Picture, "imageid"},
        {Id, "id bodyid trackingid trackid personid"},
        {TrackIndex, "idx"},
        {Category, "categoryid"},
        {Tracked, "tracked istracked"},
        {Skeleton, "skeleton body"},
        {WorldJoints,
         "jointpositions keypoints3d poseworldlandmarks worldlandmarks landmarksworld joints3d "
         "posekeypoints3d"},
        {Joints,
         "joints keypoints keypoint landmarks poselandmarks imagelandmarks normalizedlandmarks "
         "posekeypoints posekeypoints2d"},
        {Orientations, "jointorientations"},
        {Confidences, "jointconfidence jointconfidences keypointscores keypointconfidence scores"},
        {Hands, "handlandmarks multihandlandmarks"},
        {LeftHand, "lefthandlandmarks lefthand"},
        {RightHand, "righthandlandmarks righthand"},
        {WorldHands, "handworldlandmarks multihandworldlandmarks"},
        {LeftWorldHand, "lefthandworldlandmarks handleftkeypoints3d"},
        {RightWorldHand, "righthandworldlandmarks handrightkeypoints3d"},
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
    std::unordered_map<std::string_view, JsonKey> map;
    for (const auto& [meaning, words] : spellings) {
      for (const std::string_view word : split(words, ' ')) map.emplace(word, meaning);
    }
    return map;
  }();

  std::array<char, 32> plain{};
  std::size_t length = 0;
  for (const char c : key.substr(0, plain.size())) {
    if (c != '_') plain[length++] = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  const auto found = meanings.find({plain.data(), length});
  return found == meanings.end() ? Other : found->second;
}

}  // namespace posebake
