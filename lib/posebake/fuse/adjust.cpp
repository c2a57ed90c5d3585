#include "posebake/fuse/adjust.hpp"

#include <Eigen/Cholesky>

#include "posebake/core/statistics.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/fuse/terms.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake::fuse {
namespace {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

/// A camera's unknowns are a turn about the scene's middle, a shift, and then these.
constexpr int kZoom = 6;
constexpr int kOffset = 7;
constexpr int kRate = 8;
constexpr int kCameraUnknowns = 9;
constexpr int kJointUnknowns = 3 * kJoints;
using CameraStep = Eigen::Matrix<float, kCameraUnknowns, 1>;

/// The standard deviations of a zoom, and of a clock's rate: 29.97 fps are often given as 30.
constexpr float kZoomSpread = 0.1F;
constexpr float kRateSpread = 0.0003F;
/// Metres. The sum of the first subject's lengths is held so firmly, and it is the scale of all else.
constexpr double kSizeError = 1e-4;
/// It holds an unknown that no view tells, such as the place of a camera without rays.
constexpr double kUnknownDamping = 1;
/// A tracker's depth is wrong in the same way for seconds, so for the cameras it counts as this much worse.
constexpr float kDepthDoubt = 6;
/// The steps of the differences that stand in for derivatives. That of time spans two frames, because
/// interpolation is least noisy halfway between two, which would draw the offset there.
constexpr float kNudge = 0.004F;
constexpr double kTimeNudge = 1.0 / 30;
/// The rounds of the first alignment, and the metres at which a joint keeps half of its weight in them.
constexpr int kAlignmentRounds = 4;
constexpr float kAlignmentOutlier = 0.15F;
constexpr int kAlignmentMoments = 300;

/// A subject at one moment. Its joints are unknowns that the Schur complement removes.
struct Moment {
  int subject;
  double seconds;
  Estimate estimate;
  /// The step of the joints is the last column, plus the others times the step of the shared unknowns.
  Matrix response;
};

class Adjustment {
 public:
  Adjustment(std::vector<Subject>& subjects, std::vector<Camera>& cameras, int most_moments)
      : subjects_(subjects), cameras_(cameras), unknowns_(length_index(size_of(subjects), 0)) {
    for (int subject = 0; subject < size_of(subjects); ++subject) {
      for (const double seconds : shared_moments(subjects[subject], cameras, most_moments)) {
        const auto glances = glances_at(subjects[subject], cameras, seconds);
        moments_.push_back({subject, seconds, first_estimate(glances, glances.front().second.centre)});
      }
    }
    for (const Moment& moment : moments_) {
      middle_ += hips_of(moment.estimate.joints) / static_cast<float>(moments_.size());
      midtime_ += moment.seconds / static_cast<double>(moments_.size());
    }
  }

  /// One step of Gauss and Newton. Returns false, and changes nothing, if there is none.
  bool step(const Tolerance& tolerance) {
    normal_ = kUnknownDamping * Matrix::Identity(unknowns_, unknowns_);
    gradient_ = Vector::Zero(unknowns_);
    add_priors();
    for (Moment& moment : moments_) add_moment(moment, tolerance);
    const Vector change = -Eigen::LDLT<Matrix>(normal_).solve(gradient_);
    if (!change.allFinite()) return false;
    apply(change);
    return true;
  }

  /// A view with rays put the body at the distance that its size gave. That is now known better.
  void correct_distances() {
    for (int index = 0; index < size_of(subjects_); ++index) {
      for (Witness& witness : subjects_[index].witnesses) {
        const Camera& camera = cameras_[witness.camera];
        std::vector<float> ratios;
        for (const Moment& moment : moments_) {
          const Glance glance(witness, camera, moment.seconds);
          if (moment.subject != index || !glance.is_seen() || glance.reach != Reach::Rays) continue;
          const float error =
              glance.shift_to(moment.estimate.joints, moment.estimate.weights).dot(glance.sight);
          ratios.push_back(1 + error / std::max(glance.distance(), kNudge));
        }
        witness.scale *= std::clamp(median(std::move(ratios), 1), 0.5F, 2.0F);
      }
    }
  }

 private:
  static int camera_index(int camera, int unknown) { return kCameraUnknowns * camera + unknown; }
  int length_index(int subject, int length) const {
    return camera_index(size_of(cameras_), 0) + kLengthCount * subject + length;
  }

  Camera moved(int index, const CameraStep& change) const {
    Camera camera = cameras_[index];
    const Quat turn = from_rotation_vector(change.head<3>());
    camera.turn = (turn * camera.turn).normalized();
    camera.place += (turn * (camera.place - middle_) - (camera.place - middle_)) + change.segment<3>(3);
    camera.zoom = std::clamp(camera.zoom + change[kZoom], 0.25F, 4.0F);
    // The first camera has no shift of its own. It steps back as it zooms in, or else every joint would have
    // to, and their damping would hold the zoom where it was.
    if (index == 0) camera.place.z() -= (camera.zoom / cameras_[0].zoom - 1) * (middle_ - camera.place).z();
    camera.offset += change[kOffset] - change[kRate] * midtime_;
    camera.rate += change[kRate];
    return camera;
  }

  bool is_free(int camera, int unknown) const {
    return camera > 0 ||
           (unknown == kZoom && reach_of(*subjects_.front().witnesses.front().seen) == Reach::Rays);
  }

  void add_priors() {
    const auto draw = [&](int index, double off, double spread) {
      normal_(index, index) += 1 / (spread * spread);
      gradient_[index] += off / (spread * spread);
    };
    for (int camera = 0; camera < size_of(cameras_); ++camera) {
      draw(camera_index(camera, kZoom), cameras_[camera].zoom - 1, kZoomSpread);
      draw(camera_index(camera, kRate), cameras_[camera].rate - 1, kRateSpread);
    }
    for (const Edge& one : kEdges) {
      for (const Edge& other : kEdges) {
        if (subjects_.front().lengths[one.length] > 0 && subjects_.front().lengths[other.length] > 0)
          normal_(length_index(0, one.length), length_index(0, other.length)) +=
              1 / (kSizeError * kSizeError);
      }
    }
  }

  /// Adds a term that also depends on the shared unknowns from `first` on, with these derivatives.
  template <int kCount>
  void couple(int index, const Term& term, int first, const Eigen::Matrix<float, 3, kCount>& slopes,
              Matrix& ties) {
    for (int column = 0; column < kCount; ++column) {
      const Vec3 weighted = term.weight * slopes.col(column);
      gradient_[first + column] += weighted.dot(term.miss);
      for (int row = 0; row < kCount; ++row)
        normal_(first + row, first + column) += weighted.dot(slopes.col(row));
      const Vec3 tie = term.axes * weighted;
      for (int axis = 0; axis < 3; ++axis) {
        ties(3 * (index < kJoints ? index : kEdges[index - kJoints].to) + axis, first + column) += tie[axis];
        if (index >= kJoints) ties(3 * kEdges[index - kJoints].from + axis, first + column) -= tie[axis];
      }
    }
  }

  void add_witness(const Witness& witness, const Moment& moment, const Tolerance& tolerance,
                   Equations& equations, Matrix& ties) {
    const Camera& camera = cameras_[witness.camera];
    const auto terms_of = [&](const Camera& tried, double later) {
      return view_terms(Glance(witness, tried, moment.seconds + later), moment.estimate, tolerance);
    };
    const Terms terms = terms_of(camera, 0);
    std::array<Eigen::Matrix<float, 3, kCameraUnknowns>, std::tuple_size_v<Terms>> slopes;
    for (auto& slope : slopes) slope.setZero();
    const auto differentiate = [&](int unknown, const Terms& from, const Terms& to, float distance) {
      for (std::size_t index = 0; index < terms.size(); ++index) {
        if (from[index].weight > 0 && to[index].weight > 0)
          slopes[index].col(unknown) = (to[index].miss - from[index].miss) / distance;
      }
    };
    for (int unknown = 0; unknown < kOffset; ++unknown) {
      if (is_free(witness.camera, unknown))
        differentiate(unknown, terms, terms_of(moved(witness.camera, kNudge * CameraStep::Unit(unknown)), 0),
                      kNudge);
    }
    if (is_free(witness.camera, kOffset))
      differentiate(kOffset, terms_of(camera, -kTimeNudge), terms_of(camera, kTimeNudge), 2 * kTimeNudge);
    for (int index = 0; index < size_of(terms); ++index) {
      if (terms[index].weight <= 0) continue;
      slopes[index].col(kRate) = static_cast<float>(moment.seconds - midtime_) * slopes[index].col(kOffset);
      equations.add(index, terms[index]);
      couple(index, terms[index], camera_index(witness.camera, 0), slopes[index], ties);
    }
  }

  void add_moment(Moment& moment, const Tolerance& tolerance) {
    const Subject& subject = subjects_[moment.subject];
    Equations equations;
    Matrix ties = Matrix::Zero(kJointUnknowns, unknowns_ + 1);
    for (const Witness& witness : subject.witnesses) add_witness(witness, moment, tolerance, equations, ties);
    Matrix block = Matrix::Zero(kJointUnknowns, kJointUnknowns);
    for (int index = 0; index < kEdgeCount; ++index) {
      const Edge& edge = kEdges[index];
      const Term term = length_term(moment.estimate, edge, subject.lengths);
      equations.add(kJoints + index, term);
      couple<1>(kJoints + index, term, length_index(moment.subject, edge.length),
                -unit_or(along(moment.estimate.joints, edge), Vec3::UnitY()), ties);
      block.block<3, 3>(Eigen::Index{3} * edge.to, Eigen::Index{3} * edge.from) =
          equations.between[index].cast<double>();
    }
    for (Eigen::Index joint = 0; joint < kJoints; ++joint) {
      block.block<3, 3>(3 * joint, 3 * joint) = equations.diagonal[joint].cast<double>();
      ties.block<3, 1>(3 * joint, unknowns_) = equations.gradient[joint].cast<double>();
    }
    // Column by column, because Eigen divides a product of matrices by the size of the processor's cache.
    const Eigen::LDLT<Matrix> factors(block);
    moment.response = Matrix::Zero(kJointUnknowns, unknowns_ + 1);
    std::vector<int> tied;
    for (int column = 0; column <= unknowns_; ++column) {
      const Vector tie = ties.col(column);
      if (tie.isZero(0)) continue;
      moment.response.col(column) = -factors.solve(tie);
      if (column < unknowns_) tied.push_back(column);
    }
    for (const int row : tied) {
      gradient_[row] += ties.col(row).dot(moment.response.col(unknowns_));
      for (const int column : tied) {
        if (column <= row) normal_(row, column) += ties.col(row).dot(moment.response.col(column));
      }
    }
  }

  void apply(const Vector& change) {
    for (int camera = 0; camera < size_of(cameras_); ++camera)
      cameras_[camera] =
          moved(camera, change.segment<kCameraUnknowns>(camera_index(camera, 0)).cast<float>());
    for (int subject = 0; subject < size_of(subjects_); ++subject) {
      for (int length = 0; length < kLengthCount; ++length)
        subjects_[subject].lengths[length] += static_cast<float>(change[length_index(subject, length)]);
    }
    for (Moment& moment : moments_) {
      Vector move = moment.response.col(unknowns_);
      for (int column = 0; column < unknowns_; ++column) move += change[column] * moment.response.col(column);
      for (Eigen::Index joint = 0; joint < kJoints; ++joint)
        moment.estimate.joints[joint] += move.segment<3>(3 * joint).cast<float>();
    }
  }

  std::vector<Subject>& subjects_;
  std::vector<Camera>& cameras_;
  int unknowns_;  ///< Those that all moments share.
  std::vector<Moment> moments_;
  Vec3 middle_ = Vec3::Zero();
  double midtime_ = 0;
  Matrix normal_;  ///< Only its lower triangle is read.
  Vector gradient_;
};

}  // namespace

std::vector<double> shared_moments(const Subject& subject, const std::vector<Camera>& cameras, int most) {
  constexpr double kFinestStep = 0.1;  // Seconds. Nearer moments tell nothing new.
  const Observations& first = *subject.witnesses.front().seen;
  const int step = std::max(1, static_cast<int>(kFinestStep * first.points.fps));
  std::vector<double> all;
  for (int frame = 0; frame < first.points.frames(); frame += step) {
    const auto glances = glances_at(subject, cameras, seconds_of(first, frame));
    if (glances.size() > 1) all.push_back(seconds_of(first, frame));
  }
  if (size_of(all) <= most) return all;
  std::vector<double> moments(most);
  for (std::size_t at = 0; at < moments.size(); ++at)
    moments[at] = all[(2 * at + 1) * all.size() / (2 * moments.size())];
  return moments;
}

void place_roughly(const Subject& pair, std::vector<Camera>& cameras) {
  std::vector<std::pair<Glance, Glance>> both;
  for (const double seconds : shared_moments(pair, cameras, kAlignmentMoments)) {
    const auto glances = glances_at(pair, cameras, seconds);
    both.emplace_back(glances[0].second, glances[1].second);
  }
  Quat turn = Quat::Identity();
  for (int round = 0; round < kAlignmentRounds; ++round) {
    Mat3 products = Mat3::Zero();
    for (const auto& [first, second] : both) {
      for (const Edge& edge : kEdges) {
        const Vec3 a = along(first.joints, edge);
        const Vec3 b = along(second.joints, edge);
        const float belief = round == 0 ? 1 : robust_weight((a - turn * b).norm(), kAlignmentOutlier);
        products +=
            belief * weight_of(first.weights, edge) * weight_of(second.weights, edge) * a * b.transpose();
      }
    }
    turn = Alignment(products).turn;
  }
  Camera& camera = cameras[pair.witnesses.back().camera];
  camera.turn = turn;
  for (int axis = 0; axis < 3; ++axis) {
    camera.place[axis] = median(sampled(size_of(both), [&](int at) {
      return (both[at].first.centre - turn * both[at].second.centre)[axis];
    }));
  }
}

void adjust(std::vector<Subject>& subjects, std::vector<Camera>& cameras, const Effort& effort) {
  Adjustment adjustment(subjects, cameras, effort.moments);
  int round = 0;
  while (round < effort.rounds && adjustment.step({outlier_in_round(round), kDepthDoubt})) ++round;
  adjustment.correct_distances();
  const Vec3 origin = cameras.front().place;
  for (Camera& camera : cameras) camera.place -= origin;
}

}  // namespace posebake::fuse
