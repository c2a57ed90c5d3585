#include "posebake/interpret/people.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/interpret/labels.hpp"
#include "posebake/interpret/time_grid.hpp"

namespace posebake {
namespace {

/// Where and when a body comes or goes.
struct Edge {
  double time;
  Vec3 place;
  Vec3 velocity;
};

struct Presence {
  Edge first;
  Edge last;
  float size;  ///< The length of its flank.
};

Presence presence_of(const Body& body, const Recording& recording) {
  const auto at = [&](int row, Point point) -> const Vec3& {
    return body.position(row, recording.column_of(point));
  };
  const auto hips = [&](int row) { return midpoint(at(row, Point::LeftHip), at(row, Point::RightHip)); };
  const int rows = size_of(body.frames);
  const int reach = std::min(rows - 1, nearest_int(0.3 * recording.fps));
  const auto edge = [&](int row, int inner) {
    const double time = seconds_at(recording, body.frames[row]);
    const auto elapsed = static_cast<float>(time - seconds_at(recording, body.frames[inner]));
    return Edge{time, hips(row),
                std::abs(elapsed) > 0.1F ? Vec3((hips(row) - hips(inner)) / elapsed) : Vec3::Zero()};
  };
  return {edge(0, reach), edge(rows - 1, rows - 1 - reach), median(sampled(rows, [&](int row) {
            return (at(row, Point::LeftShoulder) - at(row, Point::LeftHip)).norm();
          }))};
}

/// Below 1 where `next` can be the person that `gone` was. Both are carried towards the middle of
/// the gap at their own speed, which tells apart two who cross.
float rejoin_cost(const Presence& gone, const Presence& next, const PeopleOptions& options) {
  const auto gap = static_cast<float>(next.first.time - gone.last.time);
  if (gap < -0.2F || gap > options.rejoin_s || next.last.time <= gone.last.time ||
      next.first.time <= gone.first.time)
    return 1;
  const float carried = std::clamp(gap / 2, 0.0F, 0.5F);
  const Vec3 miss =
      (next.first.place - carried * next.first.velocity) - (gone.last.place + carried * gone.last.velocity);
  const float turn = (next.first.velocity - gone.last.velocity).norm();
  const float growth = std::abs(next.size - gone.size) / std::max(next.size, 1e-3F);
  return square(miss.norm() / (0.7F + 0.8F * std::max(gap, 0.0F))) + square(growth / 0.25F) +
         square(turn / 8);
}

void append(Body& body, const Body& next) {
  const bool oriented = !body.orientations.empty() && !next.orientations.empty();
  if (!oriented) body.orientations = {};
  for (int row = 0; row < size_of(next.frames); ++row) {
    if (next.frames[row] <= body.frames.back()) continue;
    body.frames.push_back(next.frames[row]);
    body.position.append(next.position.row(row));
    body.confidence.append(next.confidence.row(row));
    if (!oriented) continue;
    body.orientations.turn.append(next.orientations.turn, row);
    body.orientations.weight.append(next.orientations.weight, row);
  }
}

/// For each body, the one that carries on from it; -1 for none. The likeliest pairs are joined first.
std::vector<int> successors(const Recording& recording, const PeopleOptions& options) {
  const int count = size_of(recording.bodies);
  std::vector<int> next(count, -1);
  if (!options.enabled || count == 1) return next;
  std::vector<Presence> seen;
  seen.reserve(recording.bodies.size());
  for (const Body& body : recording.bodies) seen.push_back(presence_of(body, recording));
  std::vector<std::tuple<float, int, int>> pairs;
  for (int gone = 0; gone < count; ++gone) {
    for (int come = 0; come < count; ++come) {
      const float cost = rejoin_cost(seen[gone], seen[come], options);
      // Of two that fit, the earlier: the later may carry on from that one.
      if (cost < 1)
        pairs.emplace_back(cost + static_cast<float>(seen[come].first.time - seen[gone].last.time), gone,
                           come);
    }
  }
  std::ranges::sort(pairs);
  std::vector<bool> taken(count);
  for (const auto& [cost, gone, come] : pairs) {
    if (next[gone] >= 0 || taken[come]) continue;
    next[gone] = come;
    taken[come] = true;
  }
  return next;
}

struct Person {
  Body body;
  std::vector<std::string> ids;
};

std::vector<Person> rejoined(Recording& recording, const PeopleOptions& options, Notes& notes) {
  const std::vector<int> next = successors(recording, options);
  std::vector<Person> people;
  std::vector<Span> joints;
  for (int first = 0; first < size_of(next); ++first) {
    if (std::ranges::find(next, first) != next.end()) continue;
    Person& person = people.emplace_back(Person{std::move(recording.bodies[first])});
    person.ids.push_back(person.body.id);
    for (int part = next[first]; part >= 0; part = next[part]) {
      const int frame = grid_frame(recording, recording.bodies[part].frames.front());
      joints.push_back({frame, frame + 1});
      append(person.body, recording.bodies[part]);
      person.ids.push_back(recording.bodies[part].id);
    }
  }
  if (!joints.empty())
    notes.push_back({"people", "rejoined", counted(size_of(joints), "changed id") + " rejoined",
                     size_of(joints), merged(joints)});
  std::ranges::stable_sort(
      people, [](const Person& a, const Person& b) { return a.body.frames.size() > b.body.frames.size(); });
  return people;
}

void drop_flickers(std::vector<Person>& people, const Recording& recording, const PeopleOptions& options,
                   Notes& notes) {
  Note note{"people", "flickers", "", 0};
  const double shortest =
      std::min(options.flicker_s * recording.fps, static_cast<double>(people.front().body.frames.size()) / 3);
  for (; options.enabled && size_of(people.back().body.frames) < shortest; people.pop_back(), ++note.count) {
    const std::vector<int>& frames = people.back().body.frames;
    note.frames.push_back({grid_frame(recording, frames.front()), grid_frame(recording, frames.back()) + 1});
  }
  if (note.count == 0) return;
  note.text = counted(note.count, "flicker") + " of a body ignored";
  note.frames = merged(std::move(note.frames));
  notes.push_back(std::move(note));
}

/// Someone at the edge of the picture must not cost the performer's take.
void drop_partial_bodies(std::vector<Person>& people, const Recording& recording, Notes& notes) {
  const auto is_partial = [&](const Person& person) {
    return std::ranges::any_of(kTrunkCorners, [&](Point corner) {
      const int column = recording.column_of(corner);
      return spans_where(person.body.confidence.rows(),
                         [&](int row) { return person.body.confidence(row, column) > 0; })
          .empty();
    });
  };
  if (people.size() == 1 || std::ranges::all_of(people, is_partial)) return;
  const auto count = static_cast<int>(std::erase_if(people, is_partial));
  if (count == 0) return;
  notes.push_back({"people", "partial_bodies",
                   counted(count, "bystander") + " without both hips and shoulders ignored", count});
}

void note_repeated_times(const Recording& recording, Notes& notes) {
  if (recording.times.empty()) return;
  Span seen{recording.frame_count, 0};
  for (const Body& body : recording.bodies)
    seen = {std::min(seen.begin, body.frames.front()), std::max(seen.end, body.frames.back() + 1)};
  const auto repeats = spans_where(Span{seen.begin + 1, seen.end}, [&](int frame) {
    return recording.times[frame] == recording.times[frame - 1];
  });
  if (repeats.empty()) return;
  Note note{"read", "repeated_times",
            counted(total_length(repeats), "frame") + " with a repeated timestamp merged",
            total_length(repeats)};
  for (const Span span : repeats)
    note.frames.push_back({grid_frame(recording, span.begin), grid_frame(recording, span.begin) + 1});
  notes.push_back(std::move(note));
}

}  // namespace

void crop(Recording& recording, Span numbers) {
  for (Body& body : recording.bodies) {
    const auto first_row = [&](int number) {
      const auto is_before = [&](int frame) { return grid_frame(recording, frame) < number; };
      return static_cast<int>(std::ranges::partition_point(body.frames, is_before) - body.frames.begin());
    };
    const Span rows{first_row(numbers.begin), first_row(numbers.end)};
    body.crop(rows.begin, rows.end);
    body.frames = {body.frames.begin() + rows.begin, body.frames.begin() + rows.end};
  }
}

Cast find_people(Recording recording, const PeopleOptions& options, Notes& notes) {
  std::erase_if(recording.bodies, [](const Body& body) {
    return std::ranges::none_of(body.confidence.cells(), [](float c) { return c > 0; });
  });
  if (recording.bodies.empty()) fail("holds no body: nobody is seen in the frames to convert");
  note_repeated_times(recording, notes);
  std::vector<Person> people = rejoined(recording, options, notes);
  drop_partial_bodies(people, recording, notes);
  drop_flickers(people, recording, options, notes);

  Cast cast;
  double spanned = 0;
  for (const Person& person : people)
    spanned +=
        grid_frame(recording, person.body.frames.back()) - grid_frame(recording, person.body.frames.front());
  if (spanned > std::max<double>(1e5, static_cast<double>(kMaxBodiesInFrame) * grid_frames(recording))) {
    fail("has more people present at a time than the limit of {}", kMaxBodiesInFrame);
  }
  std::vector<std::string> all_ids;
  for (const Person& person : people) all_ids.insert(all_ids.end(), person.ids.begin(), person.ids.end());
  for (Person& person : people) {
    cast.people.push_back(on_time_grid(std::move(person.body), recording));
    cast.identities.push_back({person.ids, short_label(person.ids.front(), all_ids)});
  }
  return cast;
}

}  // namespace posebake
