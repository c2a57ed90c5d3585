// Two motions, or two folders of them, compared by what they show.
#pragma once

#include "posebake/formats/io/read_log.hpp"
#include "posebake/measure/difference.hpp"
#include "posebake/pipeline/settings.hpp"

namespace posebake {

struct DiffRequest {
  std::filesystem::path expected;
  std::filesystem::path actual;
  Settings settings;  ///< For reading, and for converting a side that holds joints.
  Tolerance tolerance;
  bool update = false;  ///< Make the expected side agree with the actual one.
  bool prune = false;   ///< In doing so, delete the expected files that have no actual one.
};

enum class DiffStatus : std::uint8_t { Same, Different, Missing, Unexpected, Error };

/// One person in one clip, on both sides.
struct DiffPart {
  int clip = 0;
  std::string person;     ///< Their id on the expected side.
  Difference difference;  ///< Without its curves, which for many cases could fill the memory.
};

struct DiffCase {
  std::string name;
  std::filesystem::path expected;
  std::filesystem::path actual;
  DiffStatus status = DiffStatus::Same;
  std::string text;             ///< One line: why it differs, or how close it is.
  std::vector<DiffPart> parts;  ///< The one that is furthest over its tolerance comes first.
  ReadLog::Files inputs;        ///< Whatever was read for it.
};

/// One case for two files, and one for each motion file in either of two folders, in the order of their
/// names. Throws on bad usage, and where a single file cannot be read; in a folder that is a case's status.
std::vector<DiffCase> diff(const DiffRequest& request);

/// Copies or converts what differs, and with `prune` deletes the expected files that have no actual one.
/// Either all of that is done, or it throws and nothing has changed. It touches no input but the expected
/// motions.
void accept(const DiffRequest& request, const std::vector<DiffCase>& cases);

std::string name_of(DiffStatus status);
/// "3 the same, 1 different".
std::string diff_summary(const std::vector<DiffCase>& cases);

std::string diff_json(const DiffRequest& request, const std::vector<DiffCase>& cases);
std::string diff_junit(const std::vector<DiffCase>& cases);
/// The worst few cases have a player.
std::string diff_html(const DiffRequest& request, const std::vector<DiffCase>& cases);

}  // namespace posebake
