// The document as plots/document.py describes it.
#include <array>

#include <readpath/model/text.hpp>

#include "answer/path_notes.hpp"
#include "document/json.hpp"
#include "parts.hpp"

namespace readpath {

inline void to_json(Json& json, Mark mark) {
  json = std::array{"", "best", "tied", "alert", "chosen"}.at(static_cast<std::size_t>(mark));
}
inline void to_json(Json& json, Plot plot) {
  json = std::array{"lines", "dots", "parity", "bars"}.at(static_cast<std::size_t>(plot));
}
inline void to_json(Json& json, const Cell& cell) {
  json = {{"text", cell.text}, {"suffix", suffix_of(cell)}, {"mark", cell.mark}};
  if (!cell.paths.empty()) json["paths"] = cell.paths;
}
inline void to_json(Json& json, const Point& point) {
  json = {{"x", point.x},
          {"y", point.y.median},
          {"low", point.y.low},
          {"high", point.y.high},
          {"doubtful", point.doubtful}};
}
READPATH_JSON(Column, title, numeric)
inline void to_json(Json& json, const TextTable& table) {
  json = {{"caption", table.caption},
          {"legend", legend_of({Section{.tables = {table}}})},
          {"folded", table.folded},
          {"note", table.note},
          {"open_columns", table.open_columns},
          {"columns", table.columns},
          {"rows", table.rows}};
}
READPATH_JSON(Tick, at, label)
READPATH_JSON(Axis, label, log, ticks)
READPATH_JSON(Series, label, path, variant, points)
READPATH_JSON(Panel, title, plot, x, y, series, edges)
READPATH_JSON(Tile, paths, note, runner_up, doubtful, size)
READPATH_JSON(TileMap, column_label, columns, rows, row_notes, tiles)
READPATH_JSON(Chart, name, caption, same_axes, panels, map)
READPATH_JSON(Listing, caption, lines, note)
READPATH_JSON(Section, id, title, folded, sentences, charts, tables, listings)
inline void to_json(Json& json, const PathLook& look) {
  json = {{"path", name_of(look.path)},
          {"colour", look.colour},
          {"marker", look.marker},
          {"size", look.size}};
}
READPATH_JSON(PathNote, path, meaning)
READPATH_JSON(Part, title, question, sources, warnings, sections)

namespace {

void make_printable(Json& json) {
  if (json.is_string()) json = printable(json.get_ref<const std::string&>());
  if (!json.is_structured()) return;
  for (Json& child : json) make_printable(child);
}

}  // namespace

std::string report_json(const std::vector<NamedRun>& runs) {
  Json document = {
      {"paths", path_notes(runs)}, {"looks", path_looks()}, {"parts", report_parts(runs)}};
  make_printable(document);
  return dumped(document, -1);
}

}  // namespace readpath
