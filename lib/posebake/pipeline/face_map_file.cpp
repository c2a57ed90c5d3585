#include "posebake/pipeline/face_map_file.hpp"

#include "posebake/core/built_in.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"

namespace posebake {
namespace {

constexpr int kFaceMapVersion = 1;
constexpr std::size_t kMaxFaceMapBytes = std::size_t{1} << 18U;
constexpr double kMostMapWeight = 100;

void check_map_keys(const Json& object, const std::vector<std::string>& known, const std::string& place) {
  if (!object.is_object()) fail("{} must be an object with {}", place, joined(known));
  for (const auto& item : object.items()) {
    if (std::ranges::count(known, item.key()) == 0)
      fail("{} has the unknown key {}; use {}", place, quote(item.key()), joined(known));
  }
}

Json map_list(const Json& object, const char* key, const std::string& place) {
  Json list = object.value(key, Json::array());
  if (!list.is_array()) fail("{}: \"{}\" must be a list", place, key);
  return list;
}

float map_weight(const Json& value, const std::string& place) {
  if (!value.is_number() || std::abs(value.get<double>()) > kMostMapWeight)
    fail("{} must be a number from -{} to {}", place, kMostMapWeight, kMostMapWeight);
  return value.get<float>();
}

ExpressionMix expression_mix(const Json& value, const std::string& place) {
  if (value.is_string()) return {{value.get<std::string>(), 1.0F}};
  if (!value.is_object() || value.empty())
    fail("{} must be a name, or an object of names with weights", place);
  ExpressionMix mix;
  for (const auto& item : value.items())
    mix.emplace_back(item.key(), map_weight(item.value(), place + ": the weight of " + quote(item.key())));
  return mix;
}

FaceRule face_rule(const Json& value, const std::string& place) {
  check_map_keys(value, {"from", "threshold", "to"}, place);
  FaceRule rule{expression_mix(value.value("from", Json()), place + ".from"),
                map_weight(value.value("threshold", Json(0)), place + ".threshold")};
  for (const Json& choice : map_list(value, "to", place))
    rule.to.push_back(expression_mix(choice, place + ".to"));
  return rule;
}

}  // namespace

FaceMap parse_face_map(std::string_view text, const std::string& file) {
  const Json document = parse_json(text, file);
  check_version(document, kFaceMapVersion, file);
  return blaming(file, [&] {
    const std::string whole = "a face map";
    check_map_keys(document, {"version", "usual_morphs", "lids", "vowels", "others"}, whole);
    FaceMap map;
    for (const Json& name : map_list(document, "usual_morphs", whole)) {
      if (!name.is_string()) fail("\"usual_morphs\" must be a list of names");
      map.usual_morphs.push_back(name.get<std::string>());
    }
    for (const Json& lids : map_list(document, "lids", whole)) {
      const std::string place = fmt::format("lids[{}]", map.lids.size());
      check_map_keys(lids, {"both", "left", "right"}, place);
      const auto part = [&](const char* key) {
        return lids.contains(key) ? face_rule(lids[key], place + '.' + key) : FaceRule();
      };
      map.lids.push_back({part("both"), {{part("left"), part("right")}}});
    }
    for (const auto& [key, rules] : {std::pair("vowels", &map.vowels), std::pair("others", &map.others)}) {
      for (const Json& rule : map_list(document, key, whole))
        rules->push_back(face_rule(rule, fmt::format("{}[{}]", key, rules->size())));
    }
    return map;
  });
}

FaceMap load_face_map(const std::string& path) {
  if (!path.empty()) {
    Input input(to_path(path));
    input.limit_size(kMaxFaceMapBytes);
    return parse_face_map(input.rest(), input.name());
  }
  static const FaceMap kBuiltIn = parse_face_map(built_in_files("faces").front().text, "map.json");
  return kBuiltIn;
}

}  // namespace posebake
