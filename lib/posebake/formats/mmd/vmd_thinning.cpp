#include "posebake/formats/mmd/vmd_thinning.hpp"

#include <set>

#include "posebake/core/grid.hpp"
#include "posebake/core/math.hpp"

namespace posebake {
namespace {

/// Square metres. A key that saves less error than this, as in a limb at rest, is not worth an editor's time.
constexpr float kNegligibleError = 1e-5F;
/// Square metres for each frame of a segment. Of keys that save alike, those of short segments go first, so
/// that a long rest is merged evenly and is not measured again for each of its frames.
constexpr float kErrorPerFrame = 1e-11F;
constexpr int kMostSettlingRounds = 6;
/// Keys are counted over stretches of this many seconds, which is about two bars of music. A quick move can
/// then borrow from the calm around it, but no passage gets too dense to edit.
constexpr double kStretchSeconds = 4;

/// Starts with a key in every frame and takes away the one that is missed least, again and again. Those that
/// stay are where the movement turns.
class Thinning {
 public:
  Thinning(std::vector<bool> is_pinned, double fps, const SegmentError& error)
      : is_pinned_(std::move(is_pinned)), fps_(fps), error_(error), keys_(is_pinned_.size()) {
    is_pinned_.front() = is_pinned_.back() = true;
    for (int frame = 0; frame < frames(); ++frame) keys_[frame] = {frame - 1, frame + 1};
  }

  std::vector<int> keep(float per_second) {
    std::vector<int> surplus = surplus_by_stretch(per_second);
    take_away([&](int frame) -> int& { return surplus[stretch_of(frame)]; });
    // What a spin has kept above its stretch's share is saved wherever it costs least.
    int surplus_of_all = count_ - keys_allowed(frames(), fps_, per_second);
    if (surplus_of_all > 0) take_away([&](int /*frame*/) -> int& { return surplus_of_all; });
    std::vector<int> kept;
    for (int frame = 0; frame < frames(); frame = keys_[frame].after) kept.push_back(frame);
    int round = 0;
    while (round < kMostSettlingRounds && settle(kept)) ++round;
    return kept;
  }

 private:
  struct Link {
    int before = 0;
    int after = 0;
    float error = 0;          ///< Of the segment that ends here.
    float error_without = 0;  ///< Of the segment from `before` to `after`.
    float loss = 0;           ///< Its place in the queue.
  };

  int frames() const { return size_of(keys_); }
  /// What is left after the last whole stretch belongs to that one.
  int stretch_of(int frame) const {
    const int length = nearest_int(kStretchSeconds * fps_);
    return std::min(frame / length, std::max(1, frames() / length) - 1);
  }

  /// `surplus_at(frame)` counts the keys that have yet to go from around a frame.
  void take_away(const std::function<int&(int)>& surplus_at) {
    for (int frame = 0; frame < frames(); frame = keys_[frame].after) enqueue(frame);
    while (!queue_.empty()) {
      const auto [loss, frame] = queue_.extract(queue_.begin()).value();
      if (std::isinf(loss) || (surplus_at(frame) <= 0 && loss > kNegligibleError)) continue;
      --surplus_at(frame);
      --count_;
      const Link& key = keys_[frame];
      keys_[key.before].after = key.after;
      keys_[key.after].before = key.before;
      keys_[key.after].error = key.error_without;
      enqueue(key.before);
      enqueue(key.after);
    }
  }

  /// How many keys each stretch has to lose.
  std::vector<int> surplus_by_stretch(float per_second) const {
    const int stretches = stretch_of(frames() - 1) + 1;
    std::vector<int> unpinned(stretches);
    std::vector<int> spare(stretches);

    for (int frame = 0; frame < frames(); ++frame) {
      spare[stretch_of(frame)] +=
          keys_allowed(frame + 1, fps_, per_second) - keys_allowed(frame, fps_, per_second);
      is_pinned_[frame] ? --spare[stretch_of(frame)] : ++unpinned[stretch_of(frame)];
    }
    // A debt is paid by the stretches that follow, and what is left of it by those before.
    for (int pass = 0, debt = 0; pass < 2 * stretches; ++pass) {
      int& own = spare[pass < stretches ? pass : 2 * stretches - 1 - pass];
      const int balance = own - debt;
      own = std::max(balance, 0);
      debt = own - balance;
    }
    for (int at = 0; at < stretches; ++at) unpinned[at] -= spare[at];
    return unpinned;
  }

  void enqueue(int frame) {
    if (is_pinned_[frame]) return;
    Link& key = keys_[frame];
    queue_.erase({key.loss, frame});
    key.error_without = error_(key.before, key.after);
    key.loss = std::max(0.0F, key.error_without - key.error - keys_[key.after].error) +
               kErrorPerFrame * static_cast<float>(key.after - key.before);
    queue_.emplace(key.loss, frame);
  }

  /// Moves each key by a frame within its stretch, where that lowers the error. Returns whether any moved.
  bool settle(std::vector<int>& kept) const {
    bool has_moved = false;
    for (int index = 1; index + 1 < size_of(kept); ++index) {
      const int frame = kept[index];
      if (is_pinned_[frame]) continue;
      const auto error_at = [&](int at) { return error_(kept[index - 1], at) + error_(at, kept[index + 1]); };
      float least = error_at(frame);
      for (const int tried : {frame - 1, frame + 1}) {
        if (tried == kept[index - 1] || tried == kept[index + 1] || stretch_of(tried) != stretch_of(frame))
          continue;
        if (const float error = error_at(tried); error < least)
          std::tie(kept[index], least, has_moved) = std::tuple(tried, error, true);
      }
    }
    return has_moved;
  }

  std::vector<bool> is_pinned_;
  double fps_;
  const SegmentError& error_;
  std::vector<Link> keys_;
  int count_ = frames();
  std::set<std::pair<float, int>> queue_;
};

}  // namespace

std::vector<int> thin_out(std::vector<bool> is_pinned, double fps, float per_second,
                          const SegmentError& error) {
  return Thinning(std::move(is_pinned), fps, error).keep(per_second);
}

}  // namespace posebake
