// What a batch remembers: a small file for each take, in the output folder's ".posebake".
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "posebake/core/platform/claimed_file.hpp"

namespace posebake {

/// FNV-1a, which is the same on every machine and in every release: shards and state files depend on that.
std::uint64_t stable_hash(std::string_view text);

/// Changes when the bytes of any file do, or one comes or goes.
std::string fingerprint(const std::vector<std::filesystem::path>& files, std::string_view seed);

struct TakeState {
  /// Of the input, the settings and the program. It is empty from just before the outputs are written until
  /// they all are.
  std::string fingerprint;
  std::string content;  ///< The fingerprint of the take's own files alone; empty where it is not known.
  /// The other files that its conversion read, such as a glTF's buffers, by their paths from the take's
  /// folder.
  std::vector<std::string> companions;
  std::map<std::string, std::uintmax_t> outputs;  ///< Each one's size, by its path below the output folder.
  std::vector<std::string> warnings;
  std::string findings;
};

class BatchState {
 public:
  explicit BatchState(const std::filesystem::path& out_dir) : folder_(out_dir / ".posebake") {}

  const std::filesystem::path& folder() const { return folder_; }
  /// Waits while another batch is at work on the outputs of this name, and keeps others waiting while the
  /// result lives. Shards have different takes, so they never wait.
  std::unique_ptr<ClaimedFile> wait_for_turn(const std::string& outputs) const;
  bool knows(const std::string& take) const;
  /// Nothing for a take that has no state, or one that cannot be read: it is simply converted again.
  std::optional<TakeState> load(const std::string& take) const;
  void save(const std::string& take, const TakeState& state) const;
  /// Moves an output to where no diff and no batch looks, and replaces nothing. Returns its new place.
  std::filesystem::path set_aside(const std::filesystem::path& below_out_dir) const;
  /// Every output that any take has claimed.
  std::vector<std::string> all_outputs() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace posebake
