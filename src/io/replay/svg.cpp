// The ground is drawn in metres, inside a group that scales it to the page. Text is placed in pixels.
#include "io/replay/ground_plan.hpp"
#include "io/replay/recording.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace npc::io {
namespace {

// Pixels.
constexpr float longest_side = 1'200;
constexpr float narrowest_page = 720;  ///< Room for the whole legend.
constexpr float margin = 20;
constexpr float caption_height = 28;
constexpr float letter_width = 8;  ///< A generous guess, as the viewer picks the font.
constexpr float trail_width = 1.3F;
constexpr float shapes_width = 1.6F;
constexpr float smallest_body = 2.5F;  ///< A radius, so that agents show on a large map.
constexpr float longest_scale_bar = 120;
constexpr float legend_row_height = 20;
constexpr float shadow_width = 7;
constexpr float dash_length = 4;

constexpr std::size_t most_legend_rows = 5;

constexpr std::string_view wall_colour = "#3b4048";
constexpr std::string_view low_wall_colour = "#a9cfe5";
constexpr std::string_view edge_colour = "#565b63";
constexpr std::string_view obstacle_colour = "#7a6a5c";
constexpr std::string_view change_colour = "#d9772b";  ///< Round what is not as on the map.

/// The floor, the low walls and every trail: the game may move a body off the map.
Bounds extent_of(const Recording& recording, const GroundPlan& plan) {
  std::optional<Bounds> extent;
  const auto include = [&](Vec2 centre, float radius) {
    const Bounds more{centre - radius, centre + radius};
    extent = extent ? Bounds{glm::min(extent->low, more.low), glm::max(extent->high, more.high)} : more;
  };
  const auto include_all = [&](std::span<const Vec2> corners, float radius) {
    for (const Vec2 corner : corners) include(corner, radius);
  };
  for (const HeightBand& band : plan.bands) {
    for (const Polygon& outline : band.floor) include_all(outline, 0);
    for (const Polygon& outline : band.low_walls) include_all(outline, 0);
  }
  for (const ChangedTile& tile : recording.tiles) include_all(corners_of(tile), 0);
  const float elbow_room = recording.map.is_open_plane() ? 1 : 0;
  for (const auto& [id, track] : recording.tracks) {
    for (const TrailPoint& point : track.trail.points()) include(point.position, track.radius + elbow_room);
  }
  // On a map, a sight cone or a zone that reaches past the floor should not shrink the picture.
  if (recording.map.is_open_plane()) {
    const Up up = recording.map.up();
    for (const DebugShapes::Line& line : recording.shapes.lines) {
      for (const Vec3 end : {line.from, line.to}) include(ground_of(end, up), elbow_room);
    }
    for (const DebugShapes::Circle& circle : recording.shapes.circles)
      include(ground_of(circle.centre, up), circle.radius + elbow_room);
    for (const Obstacle& obstacle : recording.obstacles) include_all(obstacle.footprint, elbow_room);
  }
  return extent.value_or(Bounds{{-1, -1}, {1, 1}});
}

/// The largest of 1, 2, 5, 10, 20 ... (or of their tenths) that is no more than `most`.
float round_length(float most) {
  const float decade = std::pow(10.0F, std::floor(std::log10(most)));
  for (const float factor : {5.0F, 2.0F}) {
    if (factor * decade <= most) return factor * decade;
  }
  return decade;
}

struct LegendEntry {
  std::string text;
  std::string colour;
  bool is_ground = true;  ///< Shown as a square. An agent's is round.
  Vec2 place{0, 0};       ///< From the start of the first row.
};

/// Those that fit in a few rows of this width.
std::vector<LegendEntry> legend_for(const Recording& recording, const GroundPlan& plan, float width) {
  std::vector<LegendEntry> entries;
  std::set<Behaviour> behaviours;
  for (const auto& [id, track] : recording.tracks) behaviours.insert(track.behaviour);
  entries.reserve(behaviours.size());
  for (const Behaviour behaviour : behaviours)
    entries.push_back({std::string(debug_text(behaviour)), css_of(debug_colour(behaviour)), false});
  if (plan.bands.size() > 1) {
    for (const HeightBand* band : {&plan.bands.front(), &plan.bands.back()})
      entries.push_back({fmt::format("height {:g} m", band->height), css_of(band->shade)});
  }
  if (!recording.obstacles.empty()) entries.push_back({"obstacle", std::string(obstacle_colour)});
  for (const auto& [kind, tint] : plan.tints) entries.push_back({kind, css_of(tint)});

  Vec2 place{0, 0};
  for (LegendEntry& entry : entries) {
    const float room = letter_width * static_cast<float>(entry.text.size() + 4);
    if (place.x > 0 && place.x + room > width) place = {0, place.y + legend_row_height};
    entry.place = place;
    place.x += room;
  }
  std::erase_if(entries,
                [](const LegendEntry& entry) { return entry.place.y >= most_legend_rows * legend_row_height; });
  return entries;
}

class Picture {
 public:
  Picture(const Recording& recording, const std::map<AgentId, std::string>& labels, const PictureDef& def)
      : recording_(recording), labels_(labels), def_(def), plan_(plan_of(recording.map)) {
    // Before any floor is left out, so that the pictures of a building's floors line up.
    const Bounds extent = extent_of(recording, plan_);
    std::erase_if(plan_.bands, [&](const HeightBand& band) { return !is_shown(band.height, band.height); });
    const Vec2 metres = extent.high - extent.low;
    scale_ = longest_side / std::max(metres.x, metres.y);
    stretch_ = {scale_, def.screen == ScreenY::Up ? -scale_ : scale_};
    view_ = glm::round(Vec2{std::max(metres.x * scale_ + 2 * margin, narrowest_page), metres.y * scale_ + 2 * margin});
    top_ = def.title.empty() ? 0 : caption_height;
    origin_ = view_ / 2.0F + Vec2{0, top_} - (extent.low + extent.high) / 2.0F * stretch_;
    legend_ = legend_for(recording, plan_, view_.x - 2 * margin - 1.5F * longest_scale_bar);
  }

  std::string draw() && {
    line(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
         R"(font-family="sans-serif" font-size="14">)",
         view_.x, top_ + view_.y + caption_height + (legend_.empty() ? 0 : legend_.back().place.y));
    if (!def_.title.empty()) line("<title>{}</title>", xml_escaped(def_.title));
    line(R"(<rect width="100%" height="100%" fill="#fff"/>)");
    line(R"(<rect y="{}" width="{}" height="{}" fill="{}"/>)", top_, view_.x, view_.y,
         recording_.map.is_open_plane() ? css_of(lightest_floor) : std::string(wall_colour));
    line(R"svg(<g transform="translate({} {}) scale({} {})" stroke-linecap="round" stroke-linejoin="round">)svg",
         origin_.x, origin_.y, stretch_.x, stretch_.y);
    draw_floors();
    draw_shapes();
    draw_bodies();
    line("</g>");
    draw_shapes_labels();
    draw_labels();
    draw_captions();
    line("</svg>");
    return std::move(text_);
  }

 private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }

  /// To the millimetre, which is the map's resolution.
  static void add_point(std::string& path, bool starts_piece, Vec2 point) {
    const auto rounded = [](double metres) { return std::round(metres * 1'000) / 1'000; };
    fmt::format_to(std::back_inserter(path), "{}{} {}", starts_piece ? 'M' : 'L', rounded(point.x), rounded(point.y));
  }

  [[nodiscard]] float drawn_radius(const Track& track) const { return std::max(track.radius, smallest_body / scale_); }

  [[nodiscard]] bool is_shown(float one, float other) const {
    return std::max(one, other) >= def_.lowest && std::min(one, other) <= def_.highest;
  }
  [[nodiscard]] bool is_shown(Vec3 one, Vec3 other) const {
    return is_shown(height_of(one, recording_.map.up()), height_of(other, recording_.map.up()));
  }

  /// The band after which something at this height is painted.
  [[nodiscard]] std::size_t layer_at(float height) const {
    return std::max<std::size_t>(1, bands_beneath(plan_, height)) - 1;
  }

  static std::string area(std::string_view name, std::span<const Polygon> outlines, std::string_view fill,
                          std::string_view stroke = "none") {
    std::string path;
    for (const Polygon& outline : outlines) {
      for (const Vec2& corner : outline) add_point(path, &corner == outline.data(), corner);
      path += 'Z';
    }
    if (path.empty()) return path;
    return fmt::format(R"(<path class="{}" fill="{}" stroke="{}" d="{}"/>)"
                       "\n",
                       name, fill, stroke, path);
  }

  static std::string edges_of(const HeightBand& band) {
    std::string path;
    for (const auto& [from, to] : band.edges) {
      add_point(path, true, from);
      add_point(path, false, to);
    }
    return path;
  }

  /// From the lowest up, each with what stands on it. What a higher one hides then shows through, faint and dashed.
  void draw_floors() {
    const std::size_t layers = std::max<std::size_t>(1, plan_.bands.size());
    const std::vector<std::string> changes = changes_by_layer(layers);
    const std::vector<std::string> trails = trails_by_layer(layers);
    line(R"(<g fill="none" stroke-width="{}">)", trail_width / scale_);
    for (std::size_t layer = 0; layer < layers; ++layer) {
      if (layer < plan_.bands.size()) draw_band(plan_.bands[layer]);
      text_ += changes[layer];
      if (!trails[layer].empty()) line(R"(<g stroke-opacity="0.6">{}</g>)", trails[layer]);
    }
    line(R"(<g stroke-opacity="0.4" fill-opacity="0.15" stroke-dasharray="{}" stroke-linecap="butt">)",
         dash_length / scale_);
    for (std::size_t layer = 0; layer + 1 < layers; ++layer)
      line(R"(<path stroke="{}" d="{}"/>{}{})", edge_colour, edges_of(plan_.bands[layer]), changes[layer],
           trails[layer]);
    line("</g></g>");
  }

  void draw_band(const HeightBand& band) {
    const std::string edges = edges_of(band);
    if (!edges.empty()) {
      line(R"(<path stroke="#000" stroke-opacity="0.16" stroke-width="{}" stroke-linecap="butt" d="{}"/>)",
           shadow_width / scale_, edges);
    }
    // The stroke hides the seams between bands.
    const std::string shade = css_of(band.shade);
    text_ += area("floor", band.floor, shade, plan_.bands.size() > 1 ? shade : "none");
    for (const auto& [kind, outlines] : band.terrain) text_ += area("terrain", outlines, css_of(plan_.tints.at(kind)));
    text_ += area("low-walls", band.low_walls, low_wall_colour);
    if (!edges.empty()) line(R"(<path stroke="{}" d="{}"/>)", edge_colour, edges);
  }

  [[nodiscard]] std::vector<std::string> changes_by_layer(std::size_t layers) const {
    std::vector<std::string> changes(layers);
    for (const ChangedTile& tile : recording_.tiles) {
      const std::string_view blocked = tile.kind == TileKind::Wall ? wall_colour : low_wall_colour;
      changes[0] += area("tile", std::array{corners_of(tile)},
                         tile.kind == TileKind::Free ? css_of(lightest_floor) : std::string(blocked), change_colour);
    }
    for (const Obstacle& obstacle : recording_.obstacles) {
      const ObstacleDef& def = obstacle.definition;
      const float base = height_of({def.position.x, def.position.y, def.position.z}, recording_.map.up());
      if (def.position.has_height && !is_shown(base, base + def.height)) continue;
      changes[def.position.has_height ? layer_at(base) : layers - 1] +=
          area("obstacle", std::array{obstacle.footprint}, def.low ? low_wall_colour : obstacle_colour, change_colour);
    }
    return changes;
  }

  [[nodiscard]] std::vector<std::string> trails_by_layer(std::size_t layers) const {
    std::vector<std::string> trails(layers);
    for (const auto& [id, track] : recording_.tracks) {
      const std::vector<TrailPoint>& points = track.trail.points();
      std::map<std::size_t, std::string> paths;
      const std::string* unbroken = nullptr;  // The path that the line before is in.
      for (std::size_t i = 0; i < points.size() && points.size() > 1; ++i) {
        const TrailPoint& to = points[i];
        const TrailPoint& from = to.after_jump ? to : points[i - 1];
        if (!is_shown(from.height, to.height)) {
          unbroken = nullptr;
          continue;
        }
        std::string& path = paths[layer_at(std::max(from.height, to.height))];
        if (std::exchange(unbroken, &path) != &path && !to.after_jump) add_point(path, true, from.position);
        add_point(path, to.after_jump, to.position);
      }
      for (const auto& [layer, path] : paths) {
        trails[layer] += fmt::format(R"(<path class="trail" stroke="{}" d="{}"/>)"
                                     "\n",
                                     css_of(debug_colour(track.behaviour)), path);
      }
    }
    return trails;
  }

  [[nodiscard]] Vec2 flat(Vec3 position) const { return ground_of(position, recording_.map.up()); }

  void draw_shapes() {
    line(R"(<g class="sketch" fill="none" stroke-width="{}">)", shapes_width / scale_);
    // One path for each colour.
    std::map<std::string, std::string> paths;
    for (const DebugShapes::Line& stroke : recording_.shapes.lines) {
      if (!is_shown(stroke.from, stroke.to)) continue;
      std::string& path = paths[css_of(stroke.colour)];
      add_point(path, true, flat(stroke.from));
      add_point(path, false, flat(stroke.to));
    }
    for (const auto& [colour, path] : paths) line(R"(<path stroke="{}" d="{}"/>)", colour, path);
    for (const DebugShapes::Circle& circle : recording_.shapes.circles) {
      if (!is_shown(circle.centre, circle.centre)) continue;
      line(R"(<circle cx="{:.3f}" cy="{:.3f}" r="{:.3f}" stroke="{}"/>)", flat(circle.centre).x, flat(circle.centre).y,
           circle.radius, css_of(circle.colour));
    }
    line("</g>");
  }

  void draw_shapes_labels() {
    line(R"(<g font-size="12" text-anchor="middle" stroke="#fff" stroke-width="3" stroke-linejoin="round" )"
         R"(paint-order="stroke">)");
    for (const DebugShapes::Label& label : recording_.shapes.labels) {
      if (!is_shown(label.position, label.position)) continue;
      const Vec2 at = origin_ + flat(label.position) * stretch_;
      line(R"(<text x="{:.1f}" y="{:.1f}" dy="-0.9em" fill="{}">{}</text>)", at.x, at.y, css_of(label.colour),
           xml_escaped(label.text));
    }
    line("</g>");
  }

  void draw_bodies() {
    line(R"(<g stroke="#222" stroke-width="{}">)", 0.7F / scale_);
    for (const auto& [id, track] : recording_.tracks) {
      const Vec2 centre = track.trail.points().back().position;
      const float height = track.trail.points().back().height;
      if (!track.present || !is_shown(height, height)) continue;
      std::string nose;
      add_point(nose, true, centre);
      add_point(nose, false, centre + track.facing * drawn_radius(track));
      line(R"(<circle class="agent" cx="{:.3f}" cy="{:.3f}" r="{:.3f}" fill="{}"{}/><path d="{}"/>)", centre.x,
           centre.y, drawn_radius(track), css_of(debug_colour(track.behaviour)),
           is_covered(plan_, centre, height) ? R"( opacity="0.4")" : "", nose);
    }
    line("</g>");
  }

  void draw_labels() {
    line(R"(<g stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke">)");
    for (const auto& [id, label] : labels_) {
      const auto found = recording_.tracks.find(id);
      if (found == recording_.tracks.end()) continue;
      const TrailPoint& last = found->second.trail.points().back();
      if (!is_shown(last.height, last.height)) continue;
      const Vec2 centre = origin_ + last.position * stretch_;
      // On the side that has more room.
      const bool leftwards = centre.x > view_.x / 2;
      const float gap = drawn_radius(found->second) * scale_ + 4;
      line(R"(<text class="label" x="{:.1f}" y="{:.1f}" dy="0.35em" text-anchor="{}">{}</text>)",
           centre.x + (leftwards ? -gap : gap), centre.y, leftwards ? "end" : "start", xml_escaped(label));
    }
    line("</g>");
  }

  void draw_captions() {
    if (!def_.title.empty()) {
      line(R"(<text x="{}" y="{}" dy="0.35em" font-weight="bold">{}</text>)", margin, top_ / 2,
           xml_escaped(def_.title));
    }
    const float middle = top_ + view_.y + caption_height / 2;
    for (const LegendEntry& entry : legend_) {
      const Vec2 at = Vec2{margin, middle} + entry.place;
      line(R"(<rect x="{}" y="{}" width="11" height="11" rx="{}" fill="{}" stroke="#888" stroke-width="0.5"/>)", at.x,
           at.y - 5, entry.is_ground ? 0 : 6, entry.colour);
      line(R"(<text x="{}" y="{}" dy="0.35em">{}</text>)", at.x + 15, at.y, xml_escaped(entry.text));
    }
    const float metres = round_length(longest_scale_bar / scale_);
    const float start = view_.x - margin - metres * scale_;
    line(R"(<path d="M{:.1f} {}H{}" stroke="#222" stroke-width="3"/>)", start, middle, view_.x - margin);
    line(R"(<text x="{:.1f}" y="{}" dy="0.35em" text-anchor="end">{:g} m</text>)", start - 6, middle, metres);
  }

  const Recording& recording_;
  const std::map<AgentId, std::string>& labels_;
  const PictureDef& def_;
  GroundPlan plan_;
  std::vector<LegendEntry> legend_;
  float scale_ = 1;     ///< Pixels per metre.
  Vec2 stretch_{1, 1};  ///< The same for each axis, negative where it runs against the page's.
  Vec2 origin_{0, 0};   ///< Where the ground's origin is on the page.
  Vec2 view_{0, 0};     ///< The size of the part between the captions.
  float top_ = 0;       ///< Where that part starts.
  std::string text_;
};

}  // namespace

std::string draw_svg(const Recording& recording, const std::map<AgentId, std::string>& labels, const PictureDef& def) {
  return Picture(recording, labels, def).draw();
}

}  // namespace npc::io
