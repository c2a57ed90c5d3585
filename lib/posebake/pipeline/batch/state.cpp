#include "posebake/pipeline/batch/state.hpp"

#include <charconv>
#include <thread>

#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/formats/io/output.hpp"
#include "posebake/pipeline/batch/paths.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

constexpr int kStateVersion = 1;

std::string file_name(const std::string& take) { return fmt::format("{:016x}.json", stable_hash(take)); }

using Outputs = decltype(TakeState::outputs);

/// JSON holds only UTF-8. Any other name is stored as a slash, which starts no relative path, and its bytes
/// in hexadecimal.
Json stored(const Outputs& outputs) {
  Json sizes = Json::object();
  for (const auto& [name, size] : outputs) {
    std::string bytes = "/";
    for (const char byte : name) bytes += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    sizes[is_utf8(name) ? name : bytes] = size;
  }
  return sizes;
}

Outputs restored(const Outputs& sizes) {
  Outputs outputs;
  for (const auto& [key, size] : sizes) {
    std::string name;
    for (std::size_t at = 1; key.starts_with('/') && at + 1 < key.size(); at += 2) {
      unsigned char byte = 0;
      std::from_chars(&key[at], &key[at + 2], byte, 16);
      name += static_cast<char>(byte);
    }
    outputs[name.empty() ? key : name] = size;
  }
  return outputs;
}

std::optional<TakeState> read_state(const fs::path& file) {
  try {
    std::string text;
    for_each_block(file, [&](std::string_view block) { text += block; });
    const Json json = Json::parse(text);
    if (json.at("version") != kStateVersion) return std::nullopt;
    return TakeState{json.at("fingerprint"), restored(json.at("outputs")), json.at("warnings"),
                     json.at("findings")};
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

std::optional<TakeState> BatchState::load(const std::string& take) const {
  const fs::path file = folder_ / file_name(take);
  std::error_code unknown;
  return fs::exists(file, unknown) ? read_state(file) : std::nullopt;
}

void BatchState::save(const std::string& take, const TakeState& state) const {
  OutputFile file(folder_ / file_name(take));
  file.write(json_text({{"version", kStateVersion},
                        {"take", take},
                        {"fingerprint", state.fingerprint},
                        {"outputs", stored(state.outputs)},
                        {"warnings", state.warnings},
                        {"findings", state.findings}}));
  file.commit();
}

std::vector<std::string> BatchState::all_outputs() const {
  std::vector<std::string> outputs;
  if (!fs::is_directory(folder_)) return outputs;
  for (const fs::path& file : files_below(folder_)) {
    for (const auto& output : read_state(file).value_or(TakeState()).outputs) outputs.push_back(output.first);
  }
  return outputs;
}

}  // namespace posebake
