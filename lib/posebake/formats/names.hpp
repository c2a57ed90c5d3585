// Joint and column names, however they are spelt.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace posebake {

/// Lower-case words, split at punctuation, at a change of case and between letters and digits:
/// "LBigToe_x1" gives l, big, toe, x, 1.
std::vector<std::string> words_of(std::string_view name);

/// The same for every spelling of a name: "SHOULDER_LEFT", "LShoulder" and "left shoulder" give "<shoulder",
/// and the right one ">shoulder". A prefix up to a colon and words such as "joint" do not count.
std::string name_key(std::string_view name);
std::string name_key(const std::vector<std::string>& words);

}  // namespace posebake
