// OBJ files, through tinyobjloader.
#include "bake/checks.hpp"
#include "base/decode.hpp"
#include "base/float_mode.hpp"
#include "base/read_file.hpp"
#include "base/validate.hpp"

#include <npc/bake.hpp>

#include <fmt/format.h>
#include <tiny_obj_loader.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <sstream>

namespace npc::bake {
namespace {

Error error_at(std::string_view name, std::size_t line, std::string_view cause, ErrorCode code = ErrorCode::BadFile) {
  return {code, fmt::format("{}:{}: {}", name, line, cause)};
}

/// Appends three indices for each triangle, wound as the face is, by ear clipping. A convex face gives a fan from its
/// first corner.
void triangulate_face(std::span<const Vec3> vertices, std::vector<std::uint32_t> face,
                      std::vector<std::uint32_t>& indices) {
  const auto cross = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const glm::dvec3 from = vertices[a];
    return glm::cross(glm::dvec3(vertices[b]) - from, glm::dvec3(vertices[c]) - from);
  };
  glm::dvec3 normal(0);
  for (std::size_t i = 2; i < face.size(); ++i) normal += cross(face[0], face[i - 1], face[i]);
  const auto turns_left = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return glm::dot(cross(a, b, c), normal) >= 0;
  };
  const auto is_ear = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return turns_left(a, b, c) && std::ranges::none_of(face, [&](std::uint32_t other) {
             const Vec3 at = vertices[other];
             if (at == vertices[a] || at == vertices[b] || at == vertices[c]) return false;
             return turns_left(a, b, other) && turns_left(b, c, other) && turns_left(c, a, other);
           });
  };

  // A face that crosses itself may have no ear, and is then cut up regardless.
  std::size_t misses_left = 16 * face.size();
  std::size_t tip = 1;
  while (face.size() >= 3) {
    tip %= face.size();
    const std::uint32_t before = face[(tip + face.size() - 1) % face.size()];
    const std::uint32_t after = face[(tip + 1) % face.size()];
    if (face.size() > 3 && misses_left > 0 && !is_ear(before, face[tip], after)) {
      --misses_left;
      ++tip;
      continue;
    }
    indices.insert(indices.end(), {before, face[tip], after});
    face.erase(face.begin() + static_cast<std::ptrdiff_t>(tip));
  }
}

class ObjReader {
 public:
  explicit ObjReader(std::string_view name) : name_(name) {}

  Result<Level> read(ObjStatements statements) {
    if (!statements.mistake.empty()) return error_at(name_, statements.lines.back(), statements.mistake);
    lines_ = std::move(statements.lines);
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* self, tinyobj::real_t x, tinyobj::real_t y, tinyobj::real_t z,
                             tinyobj::real_t /*w*/) {
      static_cast<ObjReader*>(self)->add_vertex({x, y, z});
    };
    callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
      static_cast<ObjReader*>(self)->add_face({corners, static_cast<std::size_t>(count)});
    };
    std::istringstream stream(std::move(statements.text));
    if (!tinyobj::LoadObjWithCallback(stream, callbacks, this)) {
      next_statement();
      fail("tinyobjloader cannot read the numbers on this line");
    }
    if (!error_) triangulate();
    if (error_) return *error_;
    if (faces_.empty()) {
      return Error{
          ErrorCode::BadFile,
          fmt::format(R"({}: there are no faces; an OBJ file has lines such as "v 0 0 1" and "f 1 2 3")", name_)};
    }
    level_.up = Up::Y;
    return std::move(level_);
  }

 private:
  struct StoredFace {
    std::size_t line = 0;
    std::size_t end = 0;  ///< In `corners_`.
  };

  /// tinyobjloader calls back once for each statement, in order.
  void next_statement() {
    if (statements_read_ < lines_.size()) line_ = lines_[statements_read_++];
  }

  void fail(std::string_view cause, ErrorCode code = ErrorCode::BadFile) {
    if (!error_) error_ = error_at(name_, line_, cause, code);
  }

  void add_vertex(Vec3 vertex) {
    next_statement();
    if (!base::is_finite(vertex)) return fail("this vertex has a number that is too large");
    level_.vertices.push_back(vertex);
  }

  void add_face(std::span<const tinyobj::index_t> face) {
    next_statement();
    if (face.size() > most_face_corners) {
      return fail(fmt::format("this face has {} corners; the limit is {}", face.size(), most_face_corners),
                  ErrorCode::LimitExceeded);
    }
    triangles_ += std::max<std::size_t>(face.size(), 3) - 2;
    if (triangles_ > most_triangles) {
      return fail(fmt::format("there are too many triangles; the limit is {}", most_triangles),
                  ErrorCode::LimitExceeded);
    }
    for (const tinyobj::index_t& corner : face) {
      const auto count = static_cast<std::int64_t>(level_.vertices.size());
      const std::int64_t index =
          corner.vertex_index < 0 ? count + corner.vertex_index : corner.vertex_index - std::int64_t{1};
      if (index < 0) {
        return fail(
            fmt::format("this face has the index {}, which is out of range; vertices count from 1, or back from -1",
                        corner.vertex_index));
      }
      corners_.push_back(static_cast<std::uint32_t>(index));
    }
    faces_.push_back({line_, corners_.size()});
  }

  /// Last, since a face may come before its vertices.
  void triangulate() {
    auto first = corners_.begin();
    for (const StoredFace& face : faces_) {
      const auto end = corners_.begin() + static_cast<std::ptrdiff_t>(face.end);
      if (const std::uint32_t highest = *std::max_element(first, end); highest >= level_.vertices.size()) {
        line_ = face.line;
        return fail(fmt::format("this face has the index {}, which is out of range; there are {} vertices", highest + 1,
                                level_.vertices.size()));
      }
      triangulate_face(level_.vertices, {first, end}, level_.indices);
      first = end;
    }
  }

  std::string_view name_;
  std::vector<std::uint32_t> lines_;
  std::size_t statements_read_ = 0;
  std::size_t line_ = 0;
  std::optional<Error> error_;
  Level level_;
  std::vector<std::uint32_t> corners_;
  std::vector<StoredFace> faces_;
  std::size_t triangles_ = 0;
};

}  // namespace

Result<Level> parse_obj(std::string_view text, std::string_view name) {
  if (text.size() > largest_file) return base::file_too_large(name, largest_file);
  const base::Decoded decoded = base::decode(text);
  if (!decoded.is_whole) {
    return error_at(name, 1 + static_cast<std::size_t>(std::ranges::count(decoded.text, '\n')), base::how_to_save);
  }
  const base::StandardFloatMode mode;
  return ObjReader(name).read(spell_check_obj(decoded.text));
}

Result<Level> read_obj(const std::filesystem::path& path) {
  const Result<std::string> text = base::read_file(path, largest_file);
  if (!text) return text.error();
  return parse_obj(*text, base::name_of(path));
}

}  // namespace npc::bake
