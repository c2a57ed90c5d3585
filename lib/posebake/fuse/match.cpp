#include "posebake/fuse/match.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/fuse/adjust.hpp"
#include "posebake/fuse/clocks.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake::fuse {
namespace {

/// The cameras are sought from this many people of the first view in turn, among this many of the other.
constexpr int kMostLeads = 3;
constexpr int kMostCandidates = 8;
/// Of the offsets that reach this share of the best score, so many are tried.
constexpr float kTriedShare = 0.7F;
constexpr int kMostTrials = 8;
constexpr Effort kTrialEffort{50, 8};
/// The score that one performance reaches. Without rays the residual tells less, so more is asked.
constexpr float kLeastScore = 0.9F;
constexpr float kLeastScoreWithoutRays = 1.4F;
/// Joints that are not on rays may miss each other by this many times as much.
constexpr float kResidualWithoutRays = 2;
/// Seconds. Two real trackers of one performance stay under half of this.
constexpr float kMostTimingSpread = 0.016F;
/// Metres and radians, as in Agreement. Fixed cameras stay under these.
constexpr float kMostApart = 0.55F;
constexpr float kMostTurning = radians(45);
/// A slow pan stays under those too. It shows where the feet drift and the views disagree, each by over these
/// metres, and the drift is faster than these m/s.
constexpr float kPanDrift = 0.4F;
constexpr float kPanApart = 0.15F;
constexpr float kPanSpeed = 0.015F;
/// A view that looks from nearly the same direction shares the first one's blind axis and its mistakes.
constexpr float kLeastAngle = radians(10);
/// A mirror image, or an offset with a lower score, has to fit so much better.
constexpr float kMargin = 1.2F;
/// Seconds for which two people must be seen together to be taken for the same, once the cameras are known.
constexpr float kLeastAcquaintance = 1;

struct Trial {
  int person;
  bool is_mirrored;
  Offset offset;
};

Movement whole_movement(const Observations& seen, bool is_mirrored) {
  return {
      {&seen}, {.is_mirrored = is_mirrored}, seconds_of(seen, 0), seconds_of(seen, seen.points.frames() - 1)};
}

std::vector<Trial> trials_for(const Observations& lead, const std::vector<Observations>& view) {
  const Movement movement = whole_movement(lead, false);
  std::vector<Trial> trials = parallel_gather<Trial>(
      2 * std::min(size_of(view), kMostCandidates), [&](int index, std::vector<Trial>& found) {
        const bool is_mirrored = index % 2 == 1;
        for (const Offset& offset : likely_offsets(movement, whole_movement(view[index / 2], is_mirrored)))
          found.push_back({index / 2, is_mirrored, offset});
      });
  std::ranges::stable_sort(trials, std::greater(), [](const Trial& trial) { return trial.offset.score; });
  const float least = trials.empty() ? 0 : kTriedShare * trials.front().offset.score;
  std::erase_if(trials, [&](const Trial& trial) { return trial.offset.score < least; });
  trials.resize(std::min(size_of(trials), kMostTrials));
  return trials;
}

bool has_rays(const Witness& one, const Witness& other) {
  return reach_of(*one.seen) == Reach::Rays && reach_of(*other.seen) == Reach::Rays;
}

/// Under 1 where two witnesses show one person.
float mismatch(const Witness& one, const Witness& other, const Agreement& agreement,
               const ViewOptions& options) {
  const float residual = options.residual_mm / 1000 * (has_rays(one, other) ? 1 : kResidualWithoutRays);
  // Rays show a turn far better than the poses do.
  return std::max({agreement.residual / residual, agreement.apart / kMostApart,
                   std::min(agreement.drift / std::max(kPanDrift, kPanSpeed * agreement.seconds),
                            agreement.apart / kPanApart),
                   has_rays(one, other) ? 0 : agreement.turning / kMostTurning});
}

/// `camera` has the clock of `other` against that of `one`.
bool are_seen_together(const Observations& one, const Observations& other, const Camera& camera = {}) {
  return camera.clock_at(seconds_of(one, 0)) < seconds_of(other, other.points.frames()) &&
         seconds_of(other, 0) < camera.clock_at(seconds_of(one, one.points.frames()));
}

/// Gives the view's people to those of the first view, the best fits first. One who comes back under a new id
/// is the partner of the same person. `lead` has their partner already.
void find_partners(const std::vector<Observations>& first, const std::vector<Observations>& view,
                   const Subject& lead, const std::vector<Camera>& cameras, const ViewOptions& options,
                   Partners& partners) {
  std::vector<std::tuple<float, int, int, float>> pairs;
  const Witness& known = lead.witnesses.back();
  for (int index = 0; index < size_of(view); ++index) {
    if (&view[index] == known.seen) continue;
    const Lengths own = lengths_of(view[index]);
    for (int person = 0; person < size_of(first); ++person) {
      if (!are_seen_together(first[person], view[index], cameras.back())) continue;
      const Witness one{&first[person], 0, lead.witnesses.front().scale};
      const float scale =
          reach_of(view[index]) == Reach::Pose ? scale_between(own, lengths_of(first[person])) : known.scale;
      const Witness other{&view[index], 1, scale};
      const Agreement agreement = agreement_of(one, other, cameras);
      const float cost = mismatch(one, other, agreement, options);
      if (agreement.seconds >= kLeastAcquaintance && cost < 1) pairs.emplace_back(cost, person, index, scale);
    }
  }
  std::ranges::sort(pairs);
  std::vector<bool> is_taken(view.size());
  for (const auto& [cost, person, index, scale] : pairs) {
    const Observations& seen = view[index];
    const auto is_rival = [&](const Witness& partner) { return are_seen_together(*partner.seen, seen); };
    if (is_taken[index] || std::ranges::any_of(partners[person], is_rival)) continue;
    is_taken[index] = true;
    partners[person].push_back({&seen, 1, scale});
  }
}

Verdict verdict_on(const Match& match, const Subject& pair, float score, const ViewOptions& options) {
  const Witness& one = pair.witnesses.front();
  const Witness& other = pair.witnesses.back();
  const bool fits = mismatch(one, other, match.agreement, options) < 1;
  if (match.agreement.seconds < options.overlap_s && fits && score >= kLeastScore)
    return Verdict::ShortOverlap;
  if (!(score >= (has_rays(one, other) ? kLeastScore : kLeastScoreWithoutRays))) return Verdict::OtherTake;
  if (!(match.timing < kMostTimingSpread)) return Verdict::OtherPerformance;
  if (!fits) return Verdict::Unsteady;
  const bool has_blind_axis = one.seen->tracker.depth_factor > 1 && other.seen->tracker.depth_factor > 1;
  return has_blind_axis && match.agreement.angle < kLeastAngle ? Verdict::SamePlace : Verdict::Fused;
}

/// Returns how badly it fits too.
std::pair<Match, float> try_out(const Trial& trial, int lead, const std::vector<Observations>& first,
                                const std::vector<Observations>& view, const ViewOptions& options) {
  const Observations& seen = first[lead];
  const Lengths lengths = lengths_of(seen);
  std::vector<Subject> subjects{
      {{{&seen}, {&view[trial.person], 1, scale_between(lengths_of(view[trial.person]), lengths)}}, lengths}};
  std::vector<Camera> cameras{{}, {.offset = trial.offset.seconds, .is_mirrored = trial.is_mirrored}};
  place_roughly(subjects.front(), cameras);
  adjust(subjects, cameras, kTrialEffort);

  const Subject& pair = subjects.front();
  const auto movement = [&](int index) {
    return Movement(pair.witnesses[index], cameras[index], seconds_of(seen, 0),
                    seconds_of(seen, seen.points.frames()));
  };
  const Agreement agreement = agreement_of(pair.witnesses[0], pair.witnesses[1], cameras);
  Match match{.camera = cameras[1],
              .first_zoom = cameras[0].zoom,
              .agreement = agreement,
              .timing = timing_spread(movement(0), movement(1), agreement.shared_axis),
              .partners = Partners(first.size())};
  match.verdict = verdict_on(match, pair, trial.offset.score, options);
  match.partners[lead].push_back(pair.witnesses.back());
  if (match.verdict == Verdict::Fused) find_partners(first, view, pair, cameras, options, match.partners);
  // Dancers in unison fit each other's cameras too, but then the others find no partner.
  const auto matched = std::ranges::count_if(match.partners, [](const auto& own) { return !own.empty(); });
  const float misfit =
      match.agreement.residual * (trial.is_mirrored ? kMargin : 1) / square(static_cast<float>(matched));
  return {std::move(match), misfit};
}

float seconds_seen(const Observations& seen) {
  return static_cast<float>(seen.points.frames() / seen.points.fps);
}

}  // namespace

Match match_view(const std::vector<Observations>& first, const std::vector<Observations>& view,
                 const ViewOptions& options) {
  Match refused;
  for (int lead = 0; lead < std::min(size_of(first), kMostLeads); ++lead) {
    const std::vector<Trial> trials = trials_for(first[lead], view);
    std::vector<std::pair<Match, float>> tried(trials.size());
    parallel_for(size_of(trials), [&](int index) {
      tried[index] = try_out(trials[index], lead, first, view, options);
      if (index > 0) tried[index].second *= kMargin;
    });
    if (tried.empty()) continue;
    // A false offset can pass where the true one is refused, so the best fit decides, whatever its verdict.
    Match& best = std::ranges::min_element(tried, {}, &std::pair<Match, float>::second)->first;
    if (best.verdict == Verdict::Fused) return std::move(best);
    if (lead == 0) refused = std::move(best);
  }
  const float most_shared = std::min(seconds_seen(first.front()), seconds_seen(view.front()));
  if (most_shared < options.overlap_s && refused.verdict != Verdict::ShortOverlap)
    return {.verdict = Verdict::ShortOverlap, .agreement = {.seconds = most_shared}};
  return refused;
}

}  // namespace posebake::fuse
