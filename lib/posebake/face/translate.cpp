#include "posebake/face/translate.hpp"

#include "posebake/core/platform/system.hpp"
#include "posebake/face/gaze.hpp"
#include "posebake/face/names.hpp"

namespace posebake {
namespace {

using Strengths = std::vector<float>;

/// Any weight of an expression that blocks others stops them wholly, so a fainter one than this is left out.
constexpr float kLeastBlockingWeight = 0.3F;
/// An eye that is shut by so much more than the other winks.
constexpr float kLeastWink = 0.5F;

bool blocks_others(const Expression& expression) {
  return expression.overrides_blink == Override::Block || expression.overrides_mouth == Override::Block ||
         expression.overrides_gaze == Override::Block;
}

class FaceTranslator {
 public:
  FaceTranslator(FaceKind kind, const Repertoire& target, const FaceMap& map, int frames)
      : kind_(kind), target_(target), map_(map), frames_(frames) {
    shut_.fill(Strengths(frames));
  }

  /// Gives a channel its own place, or else keeps it for the rules.
  void take(FaceChannel channel, bool is_native) {
    const Expression* own = target_.find(channel.name);
    // A VRMA may not animate the presets that look aside.
    const bool is_barred = kind_ == FaceKind::Vrma && is_look(channel.name) && vrm_preset(channel.name);
    if (!is_barred && target_.is_open() && is_native) {
      add(channel.name, channel.weights, 1);
    } else if (!is_barred && own != nullptr && (is_native || !winks_wrong_eye(*own))) {
      add(own->name, channel.weights, 1);
      count_as_shut(channel);
    } else {
      rest_.push_back(std::move(channel));
    }
  }

  void place_gaze(std::vector<Quat> gaze) {
    if (std::vector<Quat> looks = take_looks(rest_); gaze.empty()) gaze = std::move(looks);
    if (target_.turns_eyes()) {
      result_.face.gaze = std::move(gaze);
      return;
    }
    if (gaze.empty()) return;
    if (std::ranges::any_of(result_.face.channels, is_look, &FaceChannel::name)) return;
    for (const bool as_arkit : {false, true}) {
      const std::vector<FaceChannel> looks = looks_of(gaze, as_arkit);
      if (target_.find(looks.front().name) == nullptr) continue;
      for (const FaceChannel& look : looks) {
        if (const Expression* own = target_.find(look.name)) add(own->name, look.weights, 1);
      }
      return;
    }
    result_.lost_gaze = true;
  }

  TranslatedFace finish() {
    for (const FaceChannel& channel : rest_) keys_.push_back(expression_key(channel.name));
    is_shown_.resize(rest_.size());
    for (const LidRule& rule : map_.lids) shut_lids(rule);
    say_vowels();
    for (const FaceRule& rule : map_.others) show(rule, first_choice(rule), strengths_of(rule));
    for (std::size_t at = 0; at < rest_.size(); ++at) {
      const std::string& name = rest_[at].name;
      if (is_shown_[at] || !is_ever_shown(rest_[at].weights)) continue;
      // An unknown avatar may have a name of the source's own. ARKit's would move it a second time.
      const bool may_have = target_.is_open() && !arkit_index(name) && !vrm_preset(name) &&
                            (kind_ != FaceKind::Mmd || to_cp932(name));
      may_have ? add(name, rest_[at].weights, 1) : result_.unplaced.push_back(name);
    }
    return std::move(result_);
  }

 private:
  void add(const std::string& name, const Strengths& strengths, float weight) {
    std::vector<FaceChannel>& channels = result_.face.channels;
    auto channel = std::ranges::find(channels, name, &FaceChannel::name);
    if (channel == channels.end()) channel = channels.insert(channel, {name, Strengths(frames_)});
    for (int frame = 0; frame < frames_; ++frame) {
      float& sum = channel->weights[frame];
      const float more = weight * strengths[frame];
      sum = std::min(sum + more, std::max({sum, more, 1.0F}));
    }
  }

  static float weight_in(const ExpressionMix& mix, const std::string& key) {
    for (const auto& [name, weight] : mix) {
      if (expression_key(name) == key) return weight;
    }
    return 0;
  }

  bool winks_wrong_eye(const Expression& own) const {
    const std::string key = expression_key(own.name);
    return std::ranges::any_of(map_.lids, [&](const LidRule& rule) {
      return std::ranges::any_of(kSides, [&](Side side) {
        return weight_in(rule.sides[side].from, key) > 0 && target_.side_moved_by(own) == opposite(side);
      });
    });
  }

  void count_as_shut(const FaceChannel& channel) {
    const std::string key = expression_key(channel.name);
    for (const LidRule& rule : map_.lids) {
      for (const Side side : kSides) {
        const float weight = weight_in(rule.both.from, key) + weight_in(rule.sides[side].from, key);
        for (int frame = 0; weight > 0 && frame < frames_; ++frame)
          shut_[side][frame] += weight * channel.weights[frame];
      }
    }
  }

  Strengths strengths_of(const FaceRule& rule) const {
    Strengths strengths(frames_, -rule.threshold);
    for (std::size_t at = 0; at < rest_.size(); ++at) {
      const float weight = weight_in(rule.from, keys_[at]);
      for (int frame = 0; weight != 0 && frame < frames_; ++frame)
        strengths[frame] += weight * rest_[at].weights[frame];
    }
    for (float& strength : strengths) strength = std::clamp(strength, 0.0F, 1.0F);
    return strengths;
  }

  const ExpressionMix* first_choice(const FaceRule& rule) const {
    const auto found =
        std::ranges::find_if(rule.to, [&](const ExpressionMix& mix) { return target_.has(mix); });
    return found == rule.to.end() ? nullptr : &*found;
  }

  /// Models disagree about the side of a wink, so its vertices count for more than its name.
  const ExpressionMix* wink_for(const LidRule& rule, Side side) const {
    for (std::size_t rank = 0;
         rank < std::max(rule.sides[side].to.size(), rule.sides[opposite(side)].to.size()); ++rank) {
      for (const Side listed : {side, opposite(side)}) {
        const std::vector<ExpressionMix>& choices = rule.sides[listed].to;
        if (rank < choices.size() && target_.has(choices[rank]) &&
            target_.side_moved_by(*target_.find(choices[rank].front().first)).value_or(listed) == side)
          return &choices[rank];
      }
    }
    return nullptr;
  }

  void mark_shown(const FaceRule& rule) {
    for (std::size_t at = 0; at < rest_.size(); ++at)
      is_shown_[at] = is_shown_[at] || weight_in(rule.from, keys_[at]) > 0;
  }

  void show(const FaceRule& rule, const ExpressionMix* mix, const Strengths& strengths) {
    if (mix == nullptr) return;
    mark_shown(rule);
    if (!is_ever_shown(strengths)) return;
    for (const auto& [name, weight] : *mix) {
      const Expression& own = *target_.find(name);
      Strengths shown = strengths;
      for (float& strength : shown)
        strength = blocks_others(own) && weight * strength < kLeastBlockingWeight ? 0 : strength;
      add(own.name, shown, weight);
    }
  }

  /// Shapes add up, so an eye takes only what the rules before have left open.
  void shut_lids(const LidRule& rule) {
    const ExpressionMix* for_both = first_choice(rule.both);
    const PerSide<const ExpressionMix*> winks{{wink_for(rule, Side::Left), wink_for(rule, Side::Right)}};
    Strengths both = strengths_of(rule.both);
    PerSide<Strengths> own{{strengths_of(rule.sides[Side::Left]), strengths_of(rule.sides[Side::Right])}};
    for (int frame = 0; frame < frames_; ++frame) {
      for (const Side side : kSides)
        own[side][frame] = std::max(0.0F, std::min(own[side][frame] + both[frame], 1 - shut_[side][frame]));
      both[frame] = for_both == nullptr ? 0 : std::min(own[Side::Left][frame], own[Side::Right][frame]);
      for (const Side side : kSides) {
        shut_[side][frame] += winks[side] == nullptr ? both[frame] : own[side][frame];
        own[side][frame] -= both[frame];
      }
    }
    show(rule.both, for_both, both);
    for (const Side side : kSides) {
      show(rule.sides[side], winks[side], own[side]);
      if (for_both != nullptr && std::ranges::max(own[side]) < kLeastWink) mark_shown(rule.sides[side]);
    }
    if (winks[Side::Left] != nullptr && winks[Side::Right] != nullptr) mark_shown(rule.both);
  }

  void say_vowels() {
    const bool is_arkit =
        std::ranges::any_of(rest_, [](const FaceChannel& one) { return arkit_index(one.name).has_value(); });
    std::vector<Strengths> vowels;
    Strengths sums(frames_);
    for (const FaceRule& rule : map_.vowels) {
      vowels.push_back(strengths_of(rule));
      if (is_arkit && first_choice(rule) != nullptr)
        std::ranges::transform(sums, vowels.back(), sums.begin(), std::plus());
    }
    for (std::size_t at = 0; at < vowels.size(); ++at) {
      for (int frame = 0; frame < frames_; ++frame) vowels[at][frame] /= std::max(1.0F, sums[frame]);
      show(map_.vowels[at], first_choice(map_.vowels[at]), vowels[at]);
    }
  }

  FaceKind kind_;
  const Repertoire& target_;
  const FaceMap& map_;
  int frames_;
  std::vector<FaceChannel> rest_;  ///< The channels without a place of their own,
  std::vector<std::string> keys_;  ///< their keys,
  std::vector<bool> is_shown_;     ///< and whether a rule has found one.
  PerSide<Strengths> shut_;        ///< How far each eye is shut so far.
  TranslatedFace result_;
};

}  // namespace

TranslatedFace translated(Face face, FaceKind kind, const Repertoire& target, const FaceMap& map,
                          bool is_native) {
  if (face.empty()) return {};
  FaceTranslator translator(kind, target, map, face.frames());
  for (FaceChannel& channel : face.channels) translator.take(std::move(channel), is_native);
  translator.place_gaze(std::move(face.gaze));
  TranslatedFace result = translator.finish();
  result.face.format = std::move(face.format);
  if (kind == FaceKind::Vmc) {
    for (FaceChannel& channel : result.face.channels) channel.name = vmc_name(channel.name);
  }
  return result;
}

}  // namespace posebake
