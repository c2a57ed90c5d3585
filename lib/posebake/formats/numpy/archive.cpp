#include "posebake/formats/numpy/archive.hpp"

#include <algorithm>

#include "posebake/core/error.hpp"
#include "posebake/formats/frame_rate.hpp"

namespace posebake {

std::vector<NpzMember> npz_members(std::string_view archive) {
  constexpr std::size_t kHeaderBytes = 4096;
  constexpr std::string_view kExtension = ".npy";
  std::vector<NpzMember> members;
  for (const ZipMember& member : zip_members(archive)) {
    if (!member.name.ends_with(kExtension)) continue;
    const std::string head = member.unpack(kHeaderBytes);
    const NumpyArray header(head);
    members.push_back({member.name.substr(0, member.name.size() - kExtension.size()), header.shape,
                       header.holds_numbers(), header.is_float(), header.is_pickle(), member});
  }
  if (members.empty()) fail("is a ZIP archive without NumPy arrays");
  return members;
}

double stated_rate(const std::vector<NpzMember>& members) {
  for (const NpzMember& member : members) {
    if (!names_a_rate(member.name) || !member.holds_numbers ||
        !std::ranges::all_of(member.shape, [](std::size_t size) { return size == 1; }))
      continue;
    const std::string bytes = member.bytes();
    const NumpyArray array(bytes);
    array.check_data();
    return array.at(std::vector<std::size_t>(array.shape.size()));
  }
  return 0;
}

}  // namespace posebake
