#include "io/files.hpp"

#include "base/decode.hpp"
#include "base/float_mode.hpp"
#include "base/read_file.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace npc::io {

std::string generic_name_of(const std::filesystem::path& path) {
  const std::u8string name = path.generic_u8string();
  return {name.begin(), name.end()};
}

bool has_extension(std::string_view path, std::string_view extension) {
  const std::size_t dot = path.rfind('.');
  return dot != std::string_view::npos && is_keyword(path.substr(dot + 1), extension);
}

std::string path_beside(std::string_view referrer, std::string_view reference) {
  std::string forward(reference);
  std::ranges::replace(forward, '\\', '/');
  const bool has_drive = forward.size() > 2 && forward[1] == ':' && forward[2] == '/';
  if (has_drive) return forward;
  return generic_name_of((path_of(referrer).parent_path() / path_of(forward)).lexically_normal());
}

Result<std::string> read_with(const FileReader& reader, const std::string& path, std::size_t most_bytes) {
  if (!reader) return base::read_file(path_of(path), most_bytes);
  const base::StandardFloatMode round_call;
  Result<std::string> content = reader(path);
  if (!content) {
    return Error{content.error().code, fmt::format("{}: cannot read the file: {}", path, content.error().message)};
  }
  if (content->size() > most_bytes) return base::file_too_large(path, most_bytes);
  return content;
}

std::optional<std::string> text_of_file(std::string_view bytes, const Origin& file, Problems& problems) {
  base::Decoded decoded = base::decode(bytes);
  if (decoded.is_whole) return std::move(decoded.text);
  return problems.error(after(file.at(1, 1), decoded.text), base::how_to_save);
}

Result<void> write_file(const std::filesystem::path& path, std::string_view content) {
  errno = 0;
  std::ofstream file(path, std::ios::binary);
  if (file.write(content.data(), static_cast<std::streamsize>(content.size()))) file.close();
  if (!file) return base::file_error(base::name_of(path), "write the file");
  return {};
}

}  // namespace npc::io
