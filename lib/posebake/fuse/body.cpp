#include "posebake/fuse/body.hpp"

#include <Eigen/SVD>

namespace posebake::fuse {

Alignment::Alignment(const Mat3& products) {
  const Eigen::JacobiSVD<Mat3> parts(products, Eigen::ComputeFullU | Eigen::ComputeFullV);
  const Vec3 signs(1, 1, parts.matrixU().determinant() * parts.matrixV().determinant() < 0 ? -1 : 1);
  turn = Quat(Mat3(parts.matrixU() * signs.asDiagonal() * parts.matrixV().transpose())).normalized();
  agreement = (turn.toRotationMatrix().array() * products.array()).sum();
}

}  // namespace posebake::fuse
