// A face that looks down may be a ceiling, the underside of a solid, or a floor that is wound the wrong way. Faces that
// are joined and wound alike form a patch, which turns as a whole. Vertical rays show what lies over and under it:
//
//     --v--v--  ceiling      --^--^--  top
//                            |      |
//     --^--^--  floor        --v--v--  underside      --v--v--  neither, so it is floor
#include "bake/winding.hpp"

#include "bake/face_edges.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

namespace npc::bake {
namespace {

constexpr std::uint32_t no_index = std::numeric_limits<std::uint32_t>::max();
constexpr double ray_spacing = 2;                     // Voxels.
constexpr double most_hits = 2e6;                     // Beyond this the rays are spread out, to bound the memory.
constexpr double least_load_ratio = 4;                // How many times larger a ground is than what stands on it.
constexpr std::size_t most_room_per_furniture = 200;  // By area. Any less inside a solid may be a stray face.
// Metres of floor area to half of its outline, as in a square 1.8 m across. Anything narrower is a wall or a pillar.
constexpr double least_room_width = 0.9;

/// For each edge, the one that lies on it, unless there are none or several.
std::vector<std::uint32_t> find_twins(std::span<const Face> faces) {
  std::vector<std::uint32_t> twins(3 * faces.size(), no_index);
  for_each_edge_group(faces, [&](std::span<const std::uint32_t> edges) {
    if (edges.size() != 2) return;
    twins[edges[0]] = edges[1];
    twins[edges[1]] = edges[0];
  });
  return twins;
}

double area_of_face(const Face& face) {
  const Position from = face.corners[0];
  return glm::length(glm::cross(Position(face.corners[1]) - from, Position(face.corners[2]) - from)) / 2;
}

void turn_over(Face& face) {
  face.normal = -face.normal;
  face.is_walkable = face.is_level && face.normal.y > 0;
}

struct Hit {
  std::uint32_t ray = 0;
  float height = 0;
  std::uint32_t face = 0;
};

void add_hits(const Face& face, std::uint32_t index, double spacing, std::vector<Hit>& hits) {
  // Off the round coordinates where faces meet.
  const Position offset(0.37, 0, 0.41);
  std::array<Position, 3> at{};
  for (std::size_t i = 0; i < 3; ++i) at[i] = Position(face.corners[i]) / Position(spacing, 1, spacing) + offset;
  std::ranges::sort(at, {}, [](const Position& corner) { return corner.z; });
  for (auto z = static_cast<std::uint32_t>(std::ceil(at[0].z)); z < at[2].z; ++z) {
    const auto crossing = [&](Position from, Position to) {
      return glm::mix(from, to, (z - from.z) / (to.z - from.z));
    };
    Position left = crossing(at[0], at[2]);
    Position right = z < at[1].z ? crossing(at[0], at[1]) : crossing(at[1], at[2]);
    if (left.x > right.x) std::swap(left, right);
    for (auto x = static_cast<std::uint32_t>(std::ceil(left.x)); x < right.x; ++x) {
      const double height = glm::mix(left.y, right.y, (x - left.x) / (right.x - left.x));
      hits.push_back({z << 16U | x, static_cast<float>(height), index});
    }
  }
}

/// Ray by ray, from the lowest up.
std::vector<Hit> cast_rays(std::span<const Face> faces, const Grid& grid) {
  static_assert(most_voxels_across / ray_spacing < 1U << 15U);
  double shadow = 0;
  for (const Face& face : faces) shadow += area_of_face(face) * std::abs(face.normal.y);
  const double spacing = std::max(ray_spacing * grid.voxel_size, std::sqrt(shadow / most_hits));
  std::vector<Hit> hits;
  // Slivers that lie along a row of rays are hit far more often than their area would have it.
  for (std::uint32_t i = 0; i < faces.size() && static_cast<double>(hits.size()) < 4 * most_hits; ++i) {
    if (faces[i].normal.y != 0) add_hits(faces[i], i, spacing, hits);
  }
  std::ranges::sort(hits, {}, [](const Hit& hit) { return std::tuple(hit.ray, hit.height, hit.face); });
  return hits;
}

/// What the rays say of those faces of a patch that look one way, up or down.
struct Votes {
  std::size_t roomy = 0;    ///< Hits on level faces with headroom over them.
  std::size_t sure = 0;     ///< Those of them that can be neither a ceiling nor an underside.
  std::size_t indoors = 0;  ///< Those that are no ceiling, and lie under another patch that looks the other way.
  bool bears_load = false;  ///< A much smaller solid stands on it.

  std::uint32_t top_ray = no_index;  ///< The last ray to hit it, and how high at most.
  float top = 0;
  std::uint32_t buried_ray = no_index;  ///< The last ray to hit it where nobody could stand.
};

struct Patch {
  double level_area = 0;
  double wall_area = 0;
  float low = std::numeric_limits<float>::max();
  float high = std::numeric_limits<float>::lowest();
  float highest_floor = std::numeric_limits<float>::lowest();
  bool is_closed = true;
  bool is_furnished = false;           ///< Something else lies between its floor and its ceiling.
  bool is_on_reversed_ground = false;  ///< It is the load of a patch's faces that look down.
  Votes up{};
  Votes down{};
  bool is_room = false;  ///< As it is wound, it has a floor on no other ground, and headroom under its own ceiling.

  /// Whether it makes sense as it is wound, as a room that is wide enough to walk about in.
  [[nodiscard]] bool is_sound_room() const {
    return is_room && level_area * (high - low) >= least_room_width * wall_area;
  }
};

/// Whether the faces with these votes are a patch's floor, and the opposite ones are not.
bool is_floor_side(const Votes& own, const Votes& opposite) {
  if (own.bears_load && !opposite.bears_load && own.roomy > 0) return true;
  return 2 * own.sure > own.roomy && own.sure > 2 * opposite.roomy;
}

class WindingMender {
 public:
  WindingMender(std::span<Face> faces, std::size_t loose, const Grid& grid)
      : faces_(faces), loose_(faces.first(loose)), grid_(grid), twins_(find_twins(loose_)), is_turned_(loose) {}

  TurnedFloor mend() && {
    find_patches();
    const std::vector<Hit> hits = cast_rays(faces_, grid_);
    for (auto first = hits.begin(); first != hits.end();) {
      const auto end = std::find_if(first, hits.end(), [&](const Hit& hit) { return hit.ray != first->ray; });
      count_votes({first, end});
      first = end;
    }
    turn_patches();
    extend_floors();

    TurnedFloor turned;
    for (std::size_t i = 0; i < loose_.size(); ++i) {
      if (is_turned_[i] && loose_[i].is_walkable)
        turned = {turned.area + area_of_face(loose_[i]), loose_[i].corners[0]};
    }
    turned.may_be_roof = has_hollow_ && turned.area == 0 && std::ranges::none_of(patches_, [](const Patch& patch) {
                           return patch.is_room || is_floor_side(patch.up, patch.down);
                         });
    turned.may_be_block = turned.area == 0 && has_only_bare_rooms();
    return turned;
  }

 private:
  /// Hits of one ray that are within a voxel of each other.
  struct Sheet {
    std::span<const Hit> hits{};
    bool looks_up = false;
    bool looks_down = false;

    [[nodiscard]] bool opposes(bool up) const { return up ? looks_down : looks_up; }
  };

  /// Faces that are wound alike run along their common edge in opposite directions.
  [[nodiscard]] bool is_wound_alike(std::uint32_t edge) const {
    const std::uint32_t twin = twins_[edge];
    return (edge_start(loose_, edge) == edge_end(loose_, twin)) == (is_turned_[edge / 3] == is_turned_[twin / 3]);
  }

  /// Flood fills from a face, over each edge for which `crosses(edge, face beyond)` says so.
  template <class Crosses>
  void flood(std::uint32_t start, Crosses crosses) {
    open_.assign(1, start);
    while (!open_.empty()) {
      const std::uint32_t face = open_.back();
      open_.pop_back();
      for (std::uint32_t edge = 3 * face; edge < 3 * face + 3; ++edge) {
        if (twins_[edge] != no_index && crosses(edge, twins_[edge] / 3)) open_.push_back(twins_[edge] / 3);
      }
    }
  }

  void find_patches() {
    patch_of_.assign(faces_.size(), no_index);
    for (std::uint32_t i = 0; i < faces_.size(); ++i) {
      if (i >= loose_.size()) {
        if ((i - loose_.size()) % faces_per_box == 0) patches_.emplace_back();
        patch_of_[i] = static_cast<std::uint32_t>(patches_.size() - 1);
      } else if (patch_of_[i] == no_index) {
        patch_of_[i] = static_cast<std::uint32_t>(patches_.size());
        patches_.emplace_back();
        flood(i, [&](std::uint32_t edge, std::uint32_t beyond) {
          if (patch_of_[beyond] != no_index || !is_wound_alike(edge)) return false;
          patch_of_[beyond] = patch_of_[i];
          return true;
        });
      }
      measure(i, patches_[patch_of_[i]]);
    }
  }

  void measure(std::uint32_t index, Patch& patch) const {
    const Face& face = faces_[index];
    (face.is_level ? patch.level_area : patch.wall_area) += area_of_face(face);
    for (std::uint32_t i = 0; i < 3; ++i) {
      const float height = face.corners[i].y;
      patch.low = std::min(patch.low, height);
      patch.high = std::max(patch.high, height);
      if (face.is_walkable) patch.highest_floor = std::max(patch.highest_floor, height);
      if (index < loose_.size() && twins_[3 * index + i] == no_index) patch.is_closed = false;
    }
  }

  /// Whether all the floor that the loose faces have is in rooms that, turned over, would be blocks with flat
  /// undersides.
  [[nodiscard]] bool has_only_bare_rooms() const {
    const std::span<const Patch> loose =
        std::span(patches_).first(patches_.size() - (faces_.size() - loose_.size()) / faces_per_box);
    const auto is_bare_room = [&](const Patch& patch) {
      return patch.is_room && patch.is_closed && !patch.is_furnished &&
             patch.highest_floor - patch.low <= grid_.voxel_height;
    };
    return std::ranges::any_of(loose, is_bare_room) &&
           std::ranges::all_of(loose, [&](const Patch& patch) { return patch.up.roomy == 0 || is_bare_room(patch); });
  }

  [[nodiscard]] bool looks_up(const Hit& hit) const { return faces_[hit.face].normal.y > 0; }
  Patch& patch_at(const Hit& hit) { return patches_[patch_of_[hit.face]]; }
  Votes& own_votes(const Hit& hit) { return looks_up(hit) ? patch_at(hit).up : patch_at(hit).down; }
  Votes& opposite_votes(const Hit& hit) { return looks_up(hit) ? patch_at(hit).down : patch_at(hit).up; }

  /// Whether its own patch closes over it.
  bool is_enclosed(const Hit& hit) {
    const Votes& opposite = opposite_votes(hit);
    return opposite.top_ray == hit.ray && opposite.top > hit.height;
  }

  void count_votes(std::span<const Hit> ray) {
    sheets_.clear();
    for (const Hit& hit : ray) {
      if (sheets_.empty() || hit.height - sheets_.back().hits.front().height > grid_.voxel_height) {
        sheets_.push_back({{&hit, &hit}});
      }
      Sheet& sheet = sheets_.back();
      sheet.hits = {sheet.hits.data(), sheet.hits.size() + 1};
      (looks_up(hit) ? sheet.looks_up : sheet.looks_down) = true;
      own_votes(hit).top_ray = hit.ray;
      own_votes(hit).top = hit.height;
    }
    for (std::size_t i = 0; i < sheets_.size(); ++i) {
      for (const Hit& hit : sheets_[i].hits) {
        if (faces_[hit.face].is_level) vote(hit, i);
      }
      note_load(sheets_[i]);
    }
  }

  [[nodiscard]] bool has_headroom(std::size_t sheet) const {
    if (sheet + 1 == sheets_.size()) return true;
    const float gap = sheets_[sheet + 1].hits.front().height - sheets_[sheet].hits.back().height;
    return gap >= static_cast<float>(grid_.headroom) * grid_.voxel_height;
  }

  void vote(const Hit& hit, std::size_t sheet) {
    Votes& votes = own_votes(hit);
    const bool up = looks_up(hit);
    const auto floors = std::ranges::count_if(sheets_[sheet].hits, [&](const Hit& one) { return looks_up(one); });
    if (up && floors == 1 && is_enclosed(hit) && has_headroom(sheet)) patch_at(hit).is_room = true;
    const auto is_own = [&](const Hit& one) { return patch_of_[one.face] == patch_of_[hit.face]; };
    if (up && is_enclosed(hit) && sheet + 1 < sheets_.size() && std::ranges::none_of(sheets_[sheet + 1].hits, is_own))
      patch_at(hit).is_furnished = true;
    const bool rests_on_another = sheets_[sheet].opposes(up) || (sheets_[sheet].hits.size() > 1 && is_enclosed(hit));
    if (rests_on_another || !has_headroom(sheet)) {
      votes.buried_ray = hit.ray;
      return;
    }
    ++votes.roomy;
    const bool tops_a_solid = opposite_votes(hit).buried_ray == hit.ray;
    const bool may_be_ceiling = sheet > 0 && has_headroom(sheet - 1) && sheets_[sheet - 1].opposes(up);
    const bool may_be_underside = is_enclosed(hit) || (sheet + 1 < sheets_.size() && sheets_[sheet + 1].opposes(up));
    if (tops_a_solid || (!may_be_ceiling && !may_be_underside)) ++votes.sure;
    if (!may_be_ceiling && may_be_underside && !is_enclosed(hit)) ++votes.indoors;
    if (!up && !may_be_ceiling && hit.face < loose_.size()) has_hollow_ = true;
  }

  void note_load(const Sheet& sheet) {
    if (sheet.hits.size() != 2 || !sheet.looks_up || !sheet.looks_down) return;
    for (std::size_t i = 0; i < 2; ++i) {
      const Hit& ground = sheet.hits[i];
      const Hit& load = sheet.hits[1 - i];
      if (is_enclosed(load) && !is_enclosed(ground) &&
          patch_at(ground).level_area > least_load_ratio * patch_at(load).level_area) {
        own_votes(ground).bears_load = true;
        if (!looks_up(ground)) patch_at(load).is_on_reversed_ground = true;
      }
    }
  }

  void turn(std::uint32_t face) {
    is_turned_[face] = !is_turned_[face];
    turn_over(loose_[face]);
  }

  /// Whether most of the floor is clearly reversed, or what seem to be solids are rooms, with stairs and furniture in
  /// them. Rooms that lie on each other look like reversed solids too, so something else has to show it.
  [[nodiscard]] bool is_level_reversed() const {
    const auto shows_it = [](const Patch& patch) {
      return !patch.is_sound_room() &&
             (is_floor_side(patch.down, patch.up) || patch.is_on_reversed_ground || patch.down.indoors > 0);
    };
    if (std::ranges::none_of(patches_, shows_it)) return false;
    std::size_t reversed = 0;
    std::size_t upright = 0;
    std::size_t clearly_upright = 0;
    std::size_t furnished = 0;
    for (const Patch& patch : patches_) {
      if (patch.up.roomy == 0) furnished += patch.down.indoors;
      if (is_floor_side(patch.down, patch.up)) {
        reversed += patch.down.roomy;
        continue;
      }
      upright += patch.up.roomy;
      if (patch.down.roomy == 0 || is_floor_side(patch.up, patch.down)) clearly_upright += patch.up.roomy;
    }
    return reversed > upright || (furnished > 2 * clearly_upright && most_room_per_furniture * furnished > upright);
  }

  /// A patch that could be either way up goes with the rest of the level. So does a room, since another room that
  /// lies right above or below makes it look like a solid that is wound the wrong way.
  void turn_patches() {
    const bool is_reversed = is_level_reversed();
    for (std::uint32_t i = 0; i < loose_.size(); ++i) {
      const Patch& patch = patches_[patch_of_[i]];
      const bool could_turn = !is_floor_side(patch.up, patch.down) && 4 * patch.down.roomy >= patch.up.roomy;
      const bool looks_reversed = is_floor_side(patch.down, patch.up);
      if (is_reversed ? looks_reversed || could_turn : looks_reversed && !patch.is_room) turn(i);
    }
  }

  /// A level face that carries on from the edge of a floor is floor too, whatever lies under it.
  void extend_floors() {
    for (std::uint32_t i = 0; i < loose_.size(); ++i) {
      if (!loose_[i].is_walkable) continue;
      flood(i, [&](std::uint32_t edge, std::uint32_t beyond) {
        if (!loose_[beyond].is_level || loose_[beyond].is_walkable || is_wound_alike(edge)) return false;
        turn(beyond);
        return true;
      });
    }
  }

  std::span<Face> faces_;
  std::span<Face> loose_;
  const Grid& grid_;
  std::vector<std::uint32_t> twins_;
  std::vector<bool> is_turned_;
  std::vector<std::uint32_t> patch_of_;
  std::vector<Patch> patches_;
  std::vector<std::uint32_t> open_;
  std::vector<Sheet> sheets_;  ///< Of the ray that is being counted.
  bool has_hollow_ = false;    ///< Some face that looks down has headroom over it, and is no ceiling.
};

}  // namespace

TurnedFloor mend_winding(std::span<Face> faces, std::size_t loose, const Grid& grid) {
  const auto looks_down = [](const Face& face) { return face.is_level && !face.is_walkable; };
  if (std::ranges::none_of(faces.first(loose), looks_down)) return {};
  return WindingMender(faces, loose, grid).mend();
}

}  // namespace npc::bake
