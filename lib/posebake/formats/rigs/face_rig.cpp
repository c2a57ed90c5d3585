#include "posebake/formats/rigs/face_rig.hpp"

#include <fmt/format.h>

#include "posebake/core/text.hpp"

namespace posebake {

std::vector<Expression> expressions_by_name(const std::vector<MorphTarget>& targets) {
  std::vector<Expression> expressions;
  std::map<std::string, std::size_t> places;
  for (int target = 0; target < size_of(targets); ++target) {
    const auto [place, is_new] = places.try_emplace(targets[target].name, expressions.size());
    if (is_new) expressions.push_back({.name = targets[target].name});
    expressions[place->second].binds.push_back({target});
  }
  return expressions;
}

Note lost_morphs(const std::vector<std::string>& names, const std::string& cause) {
  const std::string others = names.size() > 1 ? fmt::format(" and {} more are", names.size() - 1) : " is";
  return warning("avatar", "lost_morph",
                 fmt::format("the avatar's morph {}{} left out: {}", quote(names.front()), others, cause),
                 size_of(names));
}

}  // namespace posebake
