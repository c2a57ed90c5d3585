#include "posebake/formats/mmd/vmd_writer.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/formats/mmd/vmd_face.hpp"
#include "posebake/formats/mmd/vmd_reduce.hpp"
#include "posebake/formats/mmd/vmd_sparse.hpp"

namespace posebake {
namespace {

constexpr std::size_t kKeyLimit32 = 300'000;
constexpr std::size_t kKeyLimit64 = 600'000;

/// In CP932, cut between characters to `width` bytes.
std::string cp932_name(std::string name, std::size_t width) {
  for (; !name.empty(); name.pop_back()) {
    if (const auto bytes = to_cp932(name); bytes && bytes->size() <= width) return *bytes;
  }
  return name;
}

void put_key(ByteWriter& out, const std::string& name, const VmdKey& key, const Vec3& move) {
  static const SpaceMap mmd(kMmdSpace);
  out.put_padded(name, kVmdNameBytes);
  out.put(static_cast<std::uint32_t>(key.frame));
  out.put(mmd.from_ours(move));
  out.put(mmd.from_ours(key.turn));
  out.bytes.append(pack_curves(key.curves).data(), kVmdCurveBytes);
}

/// One key for each finger bone that holds its pose throughout.
std::vector<std::pair<std::string, VmdKey>> held_keys(const Motion& motion, const Rig& rig) {
  std::vector<std::pair<std::string, VmdKey>> keys;
  for (const Bone bone : motion.posed_bones().subspan(motion.skeleton.bone_count())) {
    if (!rig.has(bone)) continue;
    const Bone above = rig.mapped_parent(bone);
    Quat turn = rig.to_t_pose[bone];
    for (Bone link = bone; link != above; link = parent_of(link)) turn = motion.local(0, link) * turn;
    keys.emplace_back(vmd_name(rig.node(bone).name),
                      VmdKey{(rig.to_t_pose[above].conjugate() * turn).normalized()});
  }
  return keys;
}

void put_ik_switches(ByteWriter& out, const Rig& rig, const std::vector<int>& off) {
  out.put(std::uint32_t{off.empty() ? 0U : 1U});
  if (off.empty()) return;
  out.put(std::uint32_t{0});  // The frame,
  out.put(std::uint8_t{1});   // in which the model is visible.
  out.put(static_cast<std::uint32_t>(off.size()));
  for (const int node : off) {
    out.put_padded(vmd_name(rig.nodes[node].name), 20);
    out.put(std::uint8_t{0});
  }
}

Note too_many_keys(std::size_t count) {
  const bool any = count > kKeyLimit64;
  return warning(
      "keys", "key_limit",
      fmt::format(
          "the VMD has {} keys, and {}MMD loads {}; raise keys.error_mm, or split the take with --frames",
          count, any ? "" : "32-bit ", any ? kKeyLimit64 : kKeyLimit32));
}

}  // namespace

void write_vmd(const WriteJob& job) {
  const VmdTracks model(job.motion, *job.rig);
  const KeyOptions& options = job.options.keys;
  const std::vector<KeysByTrack> blocks =
      options.enabled && options.per_second > 0
          ? std::vector(1, sparse_keys(model, options.per_second, job.notes))
          : reduce_keys(model, options);

  // Animators keep height on the groove, where a model has one, and travel on the centre.
  const bool has_groove = job.rig->descends(job.rig->node_of[Bone::Hips], job.rig->find(kMmdGroove));
  const std::string groove = vmd_name(kMmdGroove);
  auto held = held_keys(job.motion, *job.rig);
  std::ranges::move(eye_keys(job), std::back_inserter(held));
  std::size_t count = held.size();
  for (const auto& block : blocks) {
    for (const auto& keys : block) count += keys.size();
    count += has_groove ? block[model.centre].size() : 0;
  }
  job.notes.push_back({"keys", "keys", fmt::format("{} VMD keys", count), static_cast<int>(count)});
  if (count > kKeyLimit32) job.notes.push_back(too_many_keys(count));

  ByteWriter out;
  out.put_padded("Vocaloid Motion Data 0002", 30);
  out.put_padded(cp932_name(job.rig->name, 20), 20);
  out.put(static_cast<std::uint32_t>(count));
  for (int track = 0; track < size_of(model.tracks); ++track) {
    const std::string name = vmd_name(model.tracks[track].name);
    for (const auto& block : blocks) {
      for (const VmdKey& key : block[track]) {
        const Vec3 lift(0, has_groove && track == model.centre ? key.move.y() : 0, 0);
        put_key(out, name, key, key.move - lift);
        if (has_groove && track == model.centre) put_key(out, groove, key, lift);
      }
      job.out.write(out.bytes);
      out.bytes.clear();
    }
  }
  for (const auto& [name, key] : held) put_key(out, name, key, Vec3::Zero());
  put_morph_keys(job, out);
  // No cameras, lights or shadows. Some players refuse a file without these counts.
  for (int section = 0; section < 3; ++section) out.put(std::uint32_t{0});
  put_ik_switches(out, *job.rig, model.idle_iks);
  if (const int off = size_of(model.idle_iks); off > 0)
    job.notes.push_back({"write", "ik_off", counted(off, "IK bone") + " of the model switched off", off});
  job.out.write(out.bytes);
}

}  // namespace posebake
