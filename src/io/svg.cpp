// The ground is drawn in metres, inside a group that scales it to the page. Text is placed in pixels.
#include "io/svg.hpp"

#include "io/outlines.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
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
constexpr float smallest_body = 2.5F;  ///< A radius, so that agents show on a large map.
constexpr float longest_scale_bar = 120;

constexpr std::string_view wall_colour = "#3b4048";
constexpr std::string_view floor_colour = "#f4f1ea";
constexpr std::string_view low_wall_colour = "#a9cfe5";

struct Look {
  std::string_view name;
  std::string_view colour;
};

/// From Okabe and Ito's palette, whose colours stay apart for colour-blind readers.
Look look_of(Behaviour behaviour) {
  switch (behaviour) {
    case Behaviour::Idle:
      return {"idle", "#888888"};
    case Behaviour::Wander:
      return {"wander", "#009e73"};
    case Behaviour::Patrol:
      return {"patrol", "#0072b2"};
    case Behaviour::Follow:
      return {"follow", "#d55e00"};
    case Behaviour::PlayerControlled:
      return {"player", "#cc79a7"};
    case Behaviour::GoTo:
      return {"go to", "#e69f00"};
    default:
      return {"other", "#000000"};
  }
}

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
    draw_trails();
    draw_bodies();
    line("</g>");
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

  void draw_trails() {
    line(R"(<g fill="none" stroke-width="{}" stroke-opacity="0.6">)", trail_width / scale_);
    for (const auto& [id, track] : recording_.tracks) {
      if (track.trail.points().size() < 2) continue;
      std::string path;
      for (const TrailPoint& point : track.trail.points()) add_point(path, point.after_jump, point.position);
      line(R"(<path class="trail" stroke="{}" d="{}"/>)", look_of(track.behaviour).colour, path);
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
           drawn_radius(track), look_of(track.behaviour).colour, nose);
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
    float left = margin;
    for (const Behaviour behaviour : behaviours) {
      const Look look = look_of(behaviour);
      line(R"(<circle cx="{}" cy="{}" r="5" fill="{}"/><text x="{}" y="{}" dy="0.35em">{}</text>)", left + 5, middle,
           look.colour, left + 15, middle, look.name);
      left += letter_width * static_cast<float>(look.name.size() + 4);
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
