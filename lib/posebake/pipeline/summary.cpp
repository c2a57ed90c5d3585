#include "posebake/pipeline/summary.hpp"

#include "posebake/core/text.hpp"

namespace posebake {

std::string name_of(Travel travel) {
  constexpr std::array kNames{"full", "no-depth", "none"};
  return kNames[index_of(travel)];
}

std::string spans_text(const std::vector<Span>& spans) {
  constexpr int kMostShown = 6;
  std::vector<std::string> parts;
  for (const Span span : std::span(spans).first(std::min(size_of(spans), kMostShown))) {
    parts.push_back(span.length() == 1 ? std::to_string(span.begin)
                                       : fmt::format("{}-{}", span.begin, span.end - 1));
  }
  if (size_of(spans) > kMostShown) parts.push_back(fmt::format("and {} more", size_of(spans) - kMostShown));
  return joined(parts);
}

std::string person_label(const Source& source, const std::string& id) {
  const auto found =
      std::ranges::find_if(source.people, [&](const Appearance& person) { return person.ids.front() == id; });
  return found == source.people.end() ? printable(id) : found->label;
}

Notes all_notes(const Baked& baked) {
  Notes notes = baked.notes;
  for (const Take& take : baked.takes) {
    const std::string label = person_label(baked.source, take.person);
    for (Note note : take.notes) {
      if (baked.takes.size() > 1) note.text = fmt::format("person {}: {}", label, note.text);
      notes.push_back(std::move(note));
    }
  }
  return notes;
}

std::string source_text(const Source& source) {
  return fmt::format("{}, {} at {:.5g} fps", source.format, counted(source.frames, "frame"), source.fps);
}

std::string info_text(const Baked& baked) {
  const Source& source = baked.source;
  std::string text;
  const auto row = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<9}{}\n", label, value);
  };
  row("file", printable(source.name));
  row("format", source.layout.empty()
                    ? source.format
                    : fmt::format("{}, layout {}", source.format, printable(source.layout)));
  row("frames", fmt::format("{} at {:.5g} fps, {:.2f} s", source.frames, source.fps, source.seconds));
  row("unit", unit_name(source.space.metres_per_unit));
  row("axes", fmt::format("{} up, {}-handed", name_of(source.space.up), name_of(source.space.handedness)));
  row("travel", name_of(source.traits.travel));
  for (const Appearance& person : source.people) {
    const std::string& label = person.label;
    const std::string ids = printable(joined(person.ids, " = "));
    row("person",
        fmt::format("{}: seen in {} ({})",
                    label == printable(person.ids.front()) ? ids : fmt::format("{} (id {})", label, ids),
                    counted(total_length(person.seen), "frame"), spans_text(person.seen)));
  }
  for (const Note& note : all_notes(baked)) {
    row(note.warning ? "warning" : "note",
        note.frames.empty() ? note.text : fmt::format("{} (frames {})", note.text, spans_text(note.frames)));
  }
  return text;
}

}  // namespace posebake
