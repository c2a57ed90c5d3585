// The expressions that an output can show.
#pragma once

#include <map>

#include "posebake/core/rig.hpp"
#include "posebake/face/map.hpp"
#include "posebake/face/options.hpp"

namespace posebake {

class Repertoire {
 public:
  /// `rig` is what the output is made for, and may be null. It must outlive this.
  Repertoire(FaceKind kind, const Rig* rig, const FaceMap& map);

  /// The avatar is not known, so it is taken to have the usual expressions, and may have any other.
  bool is_open() const { return rig_ == nullptr; }
  bool turns_eyes() const { return turns_eyes_; }

  /// The expression of that name in any spelling; null if there is none.
  const Expression* find(const std::string& name) const;
  bool has(const ExpressionMix& mix) const;

  /// The side of the face on which an expression moves vertices, if it keeps to one.
  std::optional<Side> side_moved_by(const Expression& expression) const;

 private:
  void add(Expression expression);

  FaceKind kind_;
  const Rig* rig_ = nullptr;
  bool turns_eyes_ = false;
  std::vector<Expression> expressions_;
  std::map<std::string, std::size_t> by_name_;
  std::map<std::string, std::size_t> by_key_;
};

}  // namespace posebake
