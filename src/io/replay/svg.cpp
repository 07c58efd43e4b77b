// The ground is drawn in metres, inside a group that scales it to the page. Text is placed in pixels.
#include "io/replay/svg.hpp"

#include "io/replay/outlines.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <set>

namespace npc::io {
namespace {

// Pixels.
constexpr float longest_side = 1'200;
constexpr float narrowest_page = 720;  ///< Room for the whole legend.
constexpr float margin = 20;
constexpr float caption_height = 28;
constexpr float letter_width = 8;  ///< A generous guess, as the viewer picks the font.
constexpr float trail_width = 1.3F;
constexpr float sketch_width = 1.6F;
constexpr float smallest_body = 2.5F;  ///< A radius, so that agents show on a large map.
constexpr float longest_scale_bar = 120;

constexpr std::string_view wall_colour = "#3b4048";
constexpr std::string_view floor_colour = "#f4f1ea";
constexpr std::string_view low_wall_colour = "#a9cfe5";

/// The floor, the low walls and every trail: the game may move a body off the map.
Bounds extent_of(const Recording& recording, std::span<const MapTriangle> triangles) {
  std::optional<Bounds> extent;
  const auto include = [&](Vec2 centre, float radius) {
    const Bounds more{centre - radius, centre + radius};
    extent = extent ? Bounds{glm::min(extent->low, more.low), glm::max(extent->high, more.high)} : more;
  };
  for (const MapTriangle& triangle : triangles) {
    for (const Vec3 corner : {triangle.a, triangle.b, triangle.c}) include(ground_of(corner, recording.map.up()), 0);
  }
  const float elbow_room = recording.map.is_open_plane() ? 1 : 0;
  for (const auto& [id, track] : recording.tracks) {
    for (const TrailPoint& point : track.trail.points()) include(point.position, track.radius + elbow_room);
  }
  // On a map, a sight cone or a zone that reaches past the floor should not shrink the picture.
  if (recording.map.is_open_plane()) {
    const Up up = recording.map.up();
    for (const Sketch::Line& line : recording.sketch.lines) {
      for (const Vec3 end : {line.from, line.to}) include(ground_of(end, up), elbow_room);
    }
    for (const Sketch::Circle& circle : recording.sketch.circles)
      include(ground_of(circle.centre, up), circle.radius + elbow_room);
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

class Picture {
 public:
  Picture(const Recording& recording, const PictureDef& def)
      : recording_(recording), def_(def), triangles_(recording.map.triangles()) {
    const Bounds extent = extent_of(recording, triangles_);
    const Vec2 metres = extent.high - extent.low;
    scale_ = longest_side / std::max(metres.x, metres.y);
    stretch_ = {scale_, def.screen == ScreenY::Up ? -scale_ : scale_};
    view_ = glm::round(Vec2{std::max(metres.x * scale_ + 2 * margin, narrowest_page), metres.y * scale_ + 2 * margin});
    top_ = def.title.empty() ? 0 : caption_height;
    origin_ = view_ / 2.0F + Vec2{0, top_} - (extent.low + extent.high) / 2.0F * stretch_;
  }

  std::string draw() && {
    line(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
         R"(font-family="sans-serif" font-size="14">)",
         view_.x, top_ + view_.y + caption_height);
    if (!def_.title.empty()) line("<title>{}</title>", xml_escaped(def_.title));
    line(R"(<rect width="100%" height="100%" fill="#fff"/>)");
    line(R"(<rect y="{}" width="{}" height="{}" fill="{}"/>)", top_, view_.x, view_.y,
         recording_.map.is_open_plane() ? floor_colour : wall_colour);
    line(R"svg(<g transform="translate({} {}) scale({} {})" stroke-linecap="round" stroke-linejoin="round">)svg",
         origin_.x, origin_.y, stretch_.x, stretch_.y);
    draw_ground("floor", floor_colour, false);
    draw_ground("low-walls", low_wall_colour, true);
    draw_sketch();
    draw_trails();
    draw_bodies();
    line("</g>");
    draw_sketch_labels();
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

  void draw_ground(std::string_view name, std::string_view colour, bool low_walls) {
    std::string path;
    for (const Polygon& outline : outlines_of(triangles_, recording_.map.up(), low_walls)) {
      for (const Vec2& corner : outline) add_point(path, &corner == outline.data(), corner);
      path += 'Z';
    }
    if (!path.empty()) line(R"(<path class="{}" fill="{}" d="{}"/>)", name, colour, path);
  }

  [[nodiscard]] Vec2 flat(Vec3 position) const { return ground_of(position, recording_.map.up()); }

  void draw_sketch() {
    line(R"(<g class="sketch" fill="none" stroke-width="{}">)", sketch_width / scale_);
    // One path for each colour.
    std::map<std::string, std::string> paths;
    for (const Sketch::Line& stroke : recording_.sketch.lines) {
      std::string& path = paths[css_of(stroke.colour)];
      add_point(path, true, flat(stroke.from));
      add_point(path, false, flat(stroke.to));
    }
    for (const auto& [colour, path] : paths) line(R"(<path stroke="{}" d="{}"/>)", colour, path);
    for (const Sketch::Circle& circle : recording_.sketch.circles) {
      line(R"(<circle cx="{:.3f}" cy="{:.3f}" r="{:.3f}" stroke="{}"/>)", flat(circle.centre).x, flat(circle.centre).y,
           circle.radius, css_of(circle.colour));
    }
    line("</g>");
  }

  void draw_sketch_labels() {
    line(R"(<g font-size="12" text-anchor="middle" stroke="#fff" stroke-width="3" stroke-linejoin="round" )"
         R"(paint-order="stroke">)");
    for (const Sketch::Label& label : recording_.sketch.labels) {
      const Vec2 at = origin_ + flat(label.position) * stretch_;
      line(R"(<text x="{:.1f}" y="{:.1f}" dy="-0.9em" fill="{}">{}</text>)", at.x, at.y, css_of(label.colour),
           xml_escaped(label.text));
    }
    line("</g>");
  }

  void draw_trails() {
    line(R"(<g fill="none" stroke-width="{}" stroke-opacity="0.6">)", trail_width / scale_);
    for (const auto& [id, track] : recording_.tracks) {
      if (track.trail.points().size() < 2) continue;
      std::string path;
      for (const TrailPoint& point : track.trail.points()) add_point(path, point.after_jump, point.position);
      line(R"(<path class="trail" stroke="{}" d="{}"/>)", css_of(debug_colour(track.behaviour)), path);
    }
    line("</g>");
  }

  void draw_bodies() {
    line(R"(<g stroke="#222" stroke-width="{}">)", 0.7F / scale_);
    for (const auto& [id, track] : recording_.tracks) {
      if (!track.present) continue;
      const Vec2 centre = track.trail.points().back().position;
      std::string nose;
      add_point(nose, true, centre);
      add_point(nose, false, centre + track.facing * drawn_radius(track));
      line(R"(<circle class="agent" cx="{:.3f}" cy="{:.3f}" r="{:.3f}" fill="{}"/><path d="{}"/>)", centre.x, centre.y,
           drawn_radius(track), css_of(debug_colour(track.behaviour)), nose);
    }
    line("</g>");
  }

  void draw_labels() {
    line(R"(<g stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke">)");
    for (const auto& [id, label] : recording_.labels) {
      const auto found = recording_.tracks.find(id);
      if (found == recording_.tracks.end()) continue;
      const Vec2 centre = origin_ + found->second.trail.points().back().position * stretch_;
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
    std::set<Behaviour> behaviours;
    for (const auto& [id, track] : recording_.tracks) behaviours.insert(track.behaviour);
    const float legend_end = view_.x - 2 * margin - 1.5F * longest_scale_bar;
    float left = margin;
    for (const Behaviour behaviour : behaviours) {
      if (left > legend_end) break;
      const std::string_view name = debug_text(behaviour);
      line(R"(<circle cx="{}" cy="{}" r="5" fill="{}"/><text x="{}" y="{}" dy="0.35em">{}</text>)", left + 5, middle,
           css_of(debug_colour(behaviour)), left + 15, middle, name);
      left += letter_width * static_cast<float>(name.size() + 4);
    }
    const float metres = round_length(longest_scale_bar / scale_);
    const float start = view_.x - margin - metres * scale_;
    line(R"(<path d="M{:.1f} {}H{}" stroke="#222" stroke-width="3"/>)", start, middle, view_.x - margin);
    line(R"(<text x="{:.1f}" y="{}" dy="0.35em" text-anchor="end">{:g} m</text>)", start - 6, middle, metres);
  }

  const Recording& recording_;
  const PictureDef& def_;
  std::vector<MapTriangle> triangles_;
  float scale_ = 1;     ///< Pixels per metre.
  Vec2 stretch_{1, 1};  ///< The same for each axis, negative where it runs against the page's.
  Vec2 origin_{0, 0};   ///< Where the ground's origin is on the page.
  Vec2 view_{0, 0};     ///< The size of the part between the captions.
  float top_ = 0;       ///< Where that part starts.
  std::string text_;
};

}  // namespace

std::string draw_svg(const Recording& recording, const PictureDef& def) { return Picture(recording, def).draw(); }

}  // namespace npc::io
