// OBJ files, through tinyobjloader. It takes a word that is no number for zero, so each line is also checked here.
#include "bake/faces.hpp"
#include "bake/limits.hpp"
#include "bake/obj_text.hpp"
#include "base/float_mode.hpp"

#include <npc/bake.hpp>

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <fstream>
#include <istream>
#include <optional>
#include <span>
#include <system_error>

namespace npc::bake {
namespace {

/// It is tinyobjloader's stream too, which tells it the line that each callback is about.
class ObjReader final : private std::streambuf {
 public:
  ObjReader(std::string_view original, std::string_view name)
      : original_(original), name_(name), text_(tidied_obj(original)) {
    setg(text_.data(), text_.data(), text_.data() + text_.size());
  }

  Result<Level> read() {
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* self, tinyobj::real_t x, tinyobj::real_t y, tinyobj::real_t z,
                             tinyobj::real_t /*w*/) {
      static_cast<ObjReader*>(self)->add_vertex({x, y, z});
    };
    callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
      static_cast<ObjReader*>(self)->add_face({corners, static_cast<std::size_t>(count)});
    };
    if (const std::size_t at = find_garbled_statement(text_); at != std::string::npos) {
      offset_ = at;
      std::string_view line = std::string_view(text_).substr(at, text_.find_first_of(line_ends, at) - at);
      fail(fmt::format(R"(this line has {}; expected "v" or "f", a space, and numbers)", quoted_word(take_word(line))));
    }
    std::istream stream(this);
    tinyobj::LoadObjWithCallback(stream, callbacks, this);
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
    std::size_t offset = 0;  ///< Of its line.
    std::size_t end = 0;     ///< In `corners_`.
  };

  /// What follows the keyword on the line that was just read.
  std::string_view arguments() {
    std::string_view line(text_.data(), static_cast<std::size_t>(gptr() - eback()));
    line = line.substr(0, line.find_last_not_of(line_ends) + 1);
    offset_ = line.find_last_of(line_ends) + 1;
    line.remove_prefix(offset_);
    take_word(line);
    return line;
  }

  void fail(std::string_view cause, ErrorCode code = ErrorCode::BadFile) {
    const std::string_view before = original_.substr(0, offset_);
    // Lines end in \n or \r\n, or else in \r alone.
    const auto line = 1 + std::ranges::count(before, original_.find('\n') != std::string_view::npos ? '\n' : '\r');
    error_ = Error{code, fmt::format("{}:{}: {}", name_, line, cause)};
    setg(eback(), egptr(), egptr());
  }

  void add_vertex(Vec3 vertex) {
    std::string_view line = arguments();
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view word = take_word(line);
      if (word.empty()) return fail("this vertex needs three numbers");
      if (!is_decimal(word) || !std::isfinite(vertex[axis])) {
        return fail(fmt::format("this vertex has {}; expected a finite number such as -1.5", quoted_word(word)));
      }
    }
    level_.vertices.push_back(vertex);
  }

  void add_face(std::span<const tinyobj::index_t> face) {
    std::string_view line = arguments();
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
      const std::string_view word = take_word(line);
      const std::string_view digits = word.substr(0, word.find('/')).substr(word.starts_with('+') ? 1 : 0);
      int written = 0;
      const std::from_chars_result number = std::from_chars(digits.data(), digits.data() + digits.size(), written);
      const auto count = static_cast<std::int64_t>(level_.vertices.size());
      const std::int64_t index =
          corner.vertex_index < 0 ? count + corner.vertex_index : corner.vertex_index - std::int64_t{1};
      if (number.ec == std::errc::invalid_argument || number.ptr != digits.data() + digits.size()) {
        return fail(fmt::format("this face has {}; expected an index such as 7 or 7/2/1", quoted_word(word)));
      }
      if (number.ec != std::errc{} || index < 0) {
        return fail(
            fmt::format("this face has the index {}, which is out of range; vertices count from 1, or back from -1",
                        quoted_word(word)));
      }
      corners_.push_back(static_cast<std::uint32_t>(index));
    }
    faces_.push_back({offset_, corners_.size()});
  }

  /// Last, since a face may come before its vertices.
  void triangulate() {
    auto first = corners_.begin();
    for (const StoredFace& face : faces_) {
      const auto end = corners_.begin() + static_cast<std::ptrdiff_t>(face.end);
      if (const std::uint32_t highest = *std::max_element(first, end); highest >= level_.vertices.size()) {
        offset_ = face.offset;
        return fail(fmt::format("this face has the index {}, which is out of range; there are {} vertices", highest + 1,
                                level_.vertices.size()));
      }
      triangulate_face(level_.vertices, {first, end}, level_.indices);
      first = end;
    }
  }

  std::string_view original_;
  std::string_view name_;
  std::string text_;
  std::size_t offset_ = 0;
  std::optional<Error> error_;
  Level level_;
  std::vector<std::uint32_t> corners_;
  std::vector<StoredFace> faces_;
  std::size_t triangles_ = 0;
};

Error obj_too_large(std::string_view name) {
  return {ErrorCode::LimitExceeded, fmt::format("{}: the file is too large; the limit is {} bytes", name, largest_obj)};
}

}  // namespace

Result<Level> parse_obj(std::string_view text, std::string_view name) {
  if (text.size() > largest_obj) return obj_too_large(name);
  if (text.find('\0') != std::string_view::npos) {
    return Error{ErrorCode::BadFile, fmt::format("{}: the file is binary or UTF-16; expected OBJ text in UTF-8", name)};
  }
  const base::StandardFloatMode mode;
  return ObjReader(text, name).read();
}

Result<Level> read_obj(const std::filesystem::path& path) {
  const std::u8string utf8 = path.u8string();
  const std::string name(utf8.begin(), utf8.end());
  std::error_code cause;
  const std::uintmax_t size = std::filesystem::file_size(path, cause);
  if (!cause && size > largest_obj) return obj_too_large(name);
  std::string text(cause ? 0 : static_cast<std::size_t>(size), '\0');
  errno = 0;
  if (!cause && !std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size))) {
    cause.assign(errno != 0 ? errno : EIO, std::generic_category());
  }
  if (cause) return Error{ErrorCode::BadFile, fmt::format("{}: cannot read the file: {}", name, cause.message())};
  return parse_obj(text, name);
}

}  // namespace npc::bake
