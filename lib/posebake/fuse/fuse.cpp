#include "posebake/fuse/fuse.hpp"

#include "posebake/fuse/adjust.hpp"
#include "posebake/fuse/merge.hpp"

namespace posebake::fuse {
namespace {

/// The cameras are adjusted to at most this many people, who share the moments.
constexpr int kMostAdjusted = 6;
constexpr int kFinalMoments = 150;
constexpr int kFewestMoments = 40;
constexpr int kFinalRounds = 10;
/// A view is astray where it misses the others by this many times the residual that a whole take may have.
constexpr float kAstrayFactor = 3;

/// What the first view does not show of the body, the others may.
Lengths shared_lengths(const Subject& subject) {
  Lengths lengths{};
  for (const Witness& witness : subject.witnesses) {
    const Lengths own = lengths_of(*witness.seen);
    for (int index = 0; index < kLengthCount; ++index) {
      if (lengths[index] <= 0) lengths[index] = witness.scale * own[index];
    }
  }
  return lengths;
}

bool is_shared(const Subject& subject) { return subject.witnesses.size() > 1; }

}  // namespace

Fusion::Fusion(const std::vector<std::vector<Observations>>& views, const ViewOptions& options)
    : cameras_(views.size()), findings_(views.size()) {
  for (const Observations& person : views.front()) subjects_.push_back({{{&person}}});
  findings_.front().reach = reach_of(views.front().front());
  findings_.front().people = size_of(subjects_);
  for (int view = 1; view < size_of(views); ++view) {
    Match match = match_view(views.front(), views[view], options);
    ViewFinding& finding = findings_[view] = {match.verdict, match.camera, match.agreement, match.timing,
                                              reach_of(views[view].front())};
    if (match.verdict != Verdict::Fused) continue;
    cameras_[view] = match.camera;
    cameras_.front().zoom = match.first_zoom;
    finding.strangers = size_of(views[view]);
    for (std::size_t person = 0; person < subjects_.size(); ++person) {
      finding.people += match.partners[person].empty() ? 0 : 1;
      finding.strangers -= size_of(match.partners[person]);
      for (Witness& partner : match.partners[person])
        subjects_[person].witnesses.emplace_back(std::move(partner)).camera = view;
    }
  }
  if (std::ranges::none_of(subjects_, is_shared)) return;
  for (Subject& subject : subjects_) subject.lengths = shared_lengths(subject);
  adjust_together();
  for (Subject& subject : subjects_)
    mark_astray(subject, cameras_, kAstrayFactor * options.residual_mm / 1000);
  sum_up();
}

void Fusion::adjust_together() {
  std::vector<Subject*> chosen;
  std::vector<Subject> copies;
  for (Subject& subject : subjects_) {
    if (!is_shared(subject) || size_of(chosen) == kMostAdjusted) continue;
    chosen.push_back(&subject);
    copies.push_back(subject);
  }
  adjust(copies, cameras_, {std::max(kFewestMoments, kFinalMoments / size_of(chosen)), kFinalRounds});
  for (std::size_t index = 0; index < chosen.size(); ++index) *chosen[index] = std::move(copies[index]);
}

void Fusion::sum_up() {
  const double fps = subjects_.front().witnesses.front().seen->points.fps;
  const auto number = [&](double seconds) { return static_cast<int>(std::ceil(seconds * fps)); };
  std::vector<float> longest(findings_.size(), 0);
  for (const Subject& subject : subjects_) {
    for (const Witness& witness : subject.witnesses) {
      ViewFinding& finding = findings_[witness.camera];
      finding.camera = cameras_[witness.camera];
      for (const auto& [from, to] : witness.astray)
        finding.astray.push_back({std::max(0, number(from)), number(to)});
      const Agreement agreement = agreement_of(subject.witnesses.front(), witness, cameras_);
      if (agreement.seconds <= longest[witness.camera]) continue;
      longest[witness.camera] = agreement.seconds;
      finding.agreement = agreement;
    }
  }
  for (ViewFinding& finding : findings_) finding.astray = merged(std::move(finding.astray));
}

std::optional<Observations> Fusion::fused(int person, Span numbers) const {
  return is_shared(subjects_[person]) ? merge(subjects_[person], cameras_, numbers) : std::nullopt;
}

}  // namespace posebake::fuse
