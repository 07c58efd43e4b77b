// Tiled maps, tilesets and templates, in both formats.
//
// `~` parts the input into files named 0, 1, 2 and so on, of which 0 is the map. Mutations would seldom survive a
// checksum, so what stands between two ` or two ^ is taken as cells, and packed here with zlib or zstd and base64.
#include "fuzz/use_map.hpp"

#include <npc/io/map_file.hpp>

#include <zlib.h>
#include <zstd.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace {

using Bytes = std::vector<std::uint8_t>;

/// A byte to a cell: its low bits are the tile and its high bits the flips, and a dot is none.
Bytes packed_cells(std::string_view text, bool with_zstd) {
  Bytes cells;
  for (const char letter : text) {
    const auto byte = static_cast<std::uint8_t>(letter == '.' ? 0 : letter);
    cells.insert(cells.end(), {static_cast<std::uint8_t>(byte & 0x0FU), 0, 0, static_cast<std::uint8_t>(byte & 0xF0U)});
  }
  Bytes packed(2 * cells.size() + 128);
  auto size = static_cast<uLongf>(packed.size());
  if (with_zstd) {
    size = static_cast<uLongf>(ZSTD_compress(packed.data(), packed.size(), cells.data(), cells.size(), 1));
  } else {
    compress(packed.data(), &size, cells.data(), static_cast<uLong>(cells.size()));
  }
  packed.resize(size);
  return packed;
}

std::string base64_of(const Bytes& bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const std::size_t at = bit / 8;
    const unsigned pair = bytes[at] * 256U + (at + 1 < bytes.size() ? bytes[at + 1] : 0U);
    text += digits[(pair >> (10 - bit % 8)) & 63U];
  }
  return text;
}

std::map<std::string, std::string> files_in(std::string_view input) {
  std::map<std::string, std::string> files;
  std::string* file = &files["0"];
  for (std::size_t at = 0; at < input.size(); ++at) {
    const char byte = input[at];
    const std::size_t end = byte == '`' || byte == '^' ? input.find(byte, at + 1) : std::string_view::npos;
    if (end != std::string_view::npos) {
      *file += base64_of(packed_cells(input.substr(at + 1, end - at - 1), byte == '^'));
      at = end;
    } else if (byte == '~') {
      file = &files[std::to_string(files.size())];
    } else {
      *file += byte;
    }
  }
  return files;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace npc;
  const std::map<std::string, std::string> files = files_in({reinterpret_cast<const char*>(data), size});
  const auto read_file = [&](const std::string& path) -> Result<std::string> {
    const auto found = files.find(path);
    if (found == files.end()) return Error{ErrorCode::BadFile, "there is no such file"};
    return found->second;
  };
  const Result<io::MapFile> file = io::load_map("0", {.collision = {"solid"}, .read_file = read_file});
  if (file) {
    fuzz::use_map(file->map);
  } else {
    fuzz::require(!file.error().message.empty(), "a refusal has a cause");
  }
  return 0;
}
