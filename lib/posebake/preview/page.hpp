// One self-contained HTML page: a table, and a player for the rows that have a show.
#pragma once

#include "posebake/preview/show.hpp"

namespace posebake {

struct PageColumn {
  std::string name;
  std::string meaning;
};

struct PageRemark {
  std::string text;
  bool is_warning = false;
};

enum class RowLevel : std::uint8_t { Fine, Warning, Failure };

struct PageRow {
  std::vector<std::string> cells;
  RowLevel level = RowLevel::Fine;
  std::string reason;               ///< It stands in the row, under the name.
  std::vector<PageRemark> remarks;  ///< They are shown when the row is chosen.
  int show = -1;                    ///< An index into the page's shows, or -1,
  int figure = 0;                   ///< and whom the row stands for there.
  std::string command;              ///< For a row without a show: how to get one.
};

struct Page {
  std::string title;
  std::string summary;
  std::vector<PageColumn> columns;
  std::vector<PageRow> rows;
  std::vector<std::string> passed_over;  ///< The names of files that have no row.
  std::vector<std::string> shows;        ///< Each is the JSON that the player needs.
  std::vector<std::string> characters;   ///< The same for the bodies, which shows share.

  /// Returns the show's index. A very long one is thinned, and keeps the worst frame of each plot.
  int add(const Show& show);
};

/// A file's name as one word of a command line.
std::string shell_word(const std::filesystem::path& file);

/// Any text is safe: it reaches the page as data, never as markup.
std::string page_html(const Page& page);

}  // namespace posebake
