#include "posebake/pipeline/batch/state.hpp"

#include <charconv>
#include <thread>

#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/formats/io/output.hpp"
#include "posebake/formats/io/places.hpp"
#include "posebake/pipeline/batch/paths.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

constexpr int kStateVersion = 1;

std::string file_name(const std::string& take) { return fmt::format("{:016x}.json", stable_hash(take)); }

/// JSON holds only UTF-8. Any other name is stored as a slash, which starts no relative path, and its bytes
/// in hexadecimal.
std::string stored(const std::string& name) {
  if (is_utf8(name) && !name.starts_with('/')) return name;
  std::string bytes = "/";
  for (const char byte : name) bytes += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return bytes;
}

std::string restored(const std::string& key) {
  if (!key.starts_with('/')) return key;
  std::string name;
  for (std::size_t at = 1; at + 1 < key.size(); at += 2) {
    unsigned char byte = 0;
    std::from_chars(&key[at], &key[at + 2], byte, 16);
    name += static_cast<char>(byte);
  }
  return name;
}

std::optional<TakeState> read_state(const fs::path& file) {
  try {
    std::string text;
    for_each_block(file, [&](std::string_view block) { text += block; });
    const Json json = Json::parse(text);
    if (json.at("version") != kStateVersion) return std::nullopt;
    TakeState state{.fingerprint = json.at("fingerprint"),
                    .content = json.value("content", ""),
                    .warnings = json.at("warnings"),
                    .findings = json.at("findings")};
    for (const Json& name : json.value("companions", Json::array()))
      state.companions.push_back(restored(name));
    for (const auto& output : json.at("outputs").items()) {
      // A batch moves its outputs, so a state may not claim a file outside the output folder.
      const std::string name = restored(output.key());
      const fs::path path = to_path(name).lexically_normal();
      if (!path.empty() && !path.has_root_path() && *path.begin() != "..")
        state.outputs[name] = output.value();
    }
    return state;
  } catch (const Json::exception&) {
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return hash;
}

std::string fingerprint(const std::vector<fs::path>& files, std::string_view seed) {
  // The library's hash is several times faster. Where it differs, a take is only converted again.
  std::string hashes(seed);
  for (const fs::path& file : files) {
    hashes += '|';
    if (std::error_code unknown; !fs::is_regular_file(file, unknown)) continue;
    for_each_block(file, [&](std::string_view block) {
      hashes += std::to_string(std::hash<std::string_view>()(block)) + ' ';
    });
  }
  return fmt::format("{:016x}", stable_hash(hashes));
}

std::unique_ptr<ClaimedFile> BatchState::wait_for_turn(const std::string& outputs) const {
  constexpr std::chrono::milliseconds kPause{10};
  const fs::path file = folder_ / fmt::format(".{:016x}.lock", stable_hash(outputs));
  for (;; std::this_thread::sleep_for(kPause)) {
    auto turn = std::make_unique<ClaimedFile>(file);
    if (turn->state() == ClaimedFile::State::Held) return turn;
    if (turn->state() == ClaimedFile::State::Failed)
      fail_at({to_utf8(file)}, "cannot be written: {}", last_system_error());
    if (was_interrupted()) fail("interrupted while another batch was at work on this take");
  }
}

bool BatchState::knows(const std::string& take) const {
  std::error_code unknown;
  return fs::exists(folder_ / file_name(take), unknown);
}

std::optional<TakeState> BatchState::load(const std::string& take) const {
  return knows(take) ? read_state(folder_ / file_name(take)) : std::nullopt;
}

void BatchState::save(const std::string& take, const TakeState& state) const {
  Json companions = Json::array();
  for (const std::string& name : state.companions) companions.push_back(stored(name));
  Json outputs = Json::object();
  for (const auto& [name, size] : state.outputs) outputs[stored(name)] = size;
  OutputFile file(folder_ / file_name(take));
  file.write(json_text({{"version", kStateVersion},
                        {"take", take},
                        {"fingerprint", state.fingerprint},
                        {"content", state.content},
                        {"companions", companions},
                        {"outputs", outputs},
                        {"warnings", state.warnings},
                        {"findings", state.findings}}));
  file.commit();
}

fs::path BatchState::set_aside(const fs::path& below_out_dir) const {
  const fs::path output = folder_.parent_path() / below_out_dir;
  fs::path place = free_name(folder_ / "stale" / below_out_dir);
  make_folder(place.parent_path());
  std::error_code failure;
  fs::rename(output, place, failure);
  if (failure) fail_at({to_utf8(output)}, "is stale, and cannot be moved aside: {}", describe(failure));
  return place;
}

std::vector<std::string> BatchState::all_outputs() const {
  std::vector<std::string> outputs;
  if (!fs::is_directory(folder_)) return outputs;
  for (const fs::path& file : files_below(folder_)) {
    if (!has_extension(file, ".json")) continue;
    for (const auto& output : read_state(file).value_or(TakeState()).outputs) outputs.push_back(output.first);
  }
  return outputs;
}

}  // namespace posebake
