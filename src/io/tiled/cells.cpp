#include "io/text.hpp"
#include "io/tiled/model.hpp"

#include <fmt/format.h>
#include <zstd.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <span>

namespace npc::io::tiled {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr std::string_view white_space = " \t\r\n";

Error bad_cells(std::string message) { return {ErrorCode::BadFile, std::move(message)}; }

/// Stops at one more than `most`.
Result<std::vector<Gid>> cells_from_csv(std::string_view text, std::size_t most) {
  const auto is_separator = [](char byte) { return byte == ',' || (byte <= ' ' && byte >= 0); };
  std::vector<Gid> cells;
  for (std::size_t at = 0; at < text.size() && cells.size() <= most; ++at) {
    const std::size_t start = at;
    while (at < text.size() && !is_separator(text[at])) ++at;
    if (at == start) continue;
    const std::string_view word = text.substr(start, at - start);
    const std::optional<Gid> gid = gid_in(word);
    if (!gid) return bad_cells(fmt::format("cell {} is {}; expected a tile's number", cells.size() + 1, excerpt(word)));
    cells.push_back(*gid);
  }
  return cells;
}

Result<Bytes> bytes_from_base64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  Bytes bytes;
  std::uint32_t pending = 0;
  std::uint32_t pending_bits = 0;
  for (const char letter : text.substr(0, text.find_last_not_of("= \t\r\n") + 1)) {
    const std::size_t digit = digits.find(letter);
    if (digit == std::string_view::npos) {
      if (white_space.find(letter) != std::string_view::npos) continue;
      return bad_cells(fmt::format("the cells hold {}, which is not base64", excerpt({&letter, 1})));
    }
    pending = ((pending & 0xFFU) << 6U) | static_cast<std::uint32_t>(digit);
    pending_bits += 6;
    if (pending_bits < 8) continue;
    pending_bits -= 8;
    bytes.push_back(static_cast<std::uint8_t>(pending >> pending_bits));
  }
  return bytes;
}

/// Room for more output. It grows by degrees, so that a size which a file merely claims costs nothing.
std::span<std::uint8_t> more_room(Bytes& bytes, std::size_t most) {
  constexpr std::size_t first_block = 4096;
  const std::size_t used = bytes.size();
  bytes.resize(std::min(most, 2 * used + first_block));
  return std::span(bytes).subspan(used);
}

// Both of these stop at `most` bytes.
Result<Bytes> bytes_from_zlib(const Bytes& packed, std::size_t most) {
  constexpr int zlib_or_gzip = MAX_WBITS + 32;
  z_stream stream{};
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(packed.size());
  int status = inflateInit2(&stream, zlib_or_gzip);
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, inflateEnd);
  Bytes bytes;
  while (status == Z_OK && bytes.size() < most) {
    const std::span<std::uint8_t> room = more_room(bytes, most);
    stream.next_out = room.data();
    stream.avail_out = static_cast<uInt>(room.size());
    status = inflate(&stream, Z_NO_FLUSH);
    bytes.resize(bytes.size() - stream.avail_out);
  }
  if (status == Z_OK || status == Z_STREAM_END) return bytes;
  return bad_cells(stream.msg != nullptr ? stream.msg : "they are cut short");
}

Result<Bytes> bytes_from_zstd(const Bytes& packed, std::size_t most) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> stream(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!stream) return bad_cells("there is not enough memory");
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  Bytes bytes;
  while (bytes.size() < most) {
    const std::span<std::uint8_t> room = more_room(bytes, most);
    ZSTD_outBuffer output{room.data(), room.size(), 0};
    const std::size_t status = ZSTD_decompressStream(stream.get(), &output, &input);
    if (ZSTD_isError(status) != 0) return bad_cells(ZSTD_getErrorName(status));
    bytes.resize(bytes.size() - (output.size - output.pos));
    if (status == 0) break;
    if (output.pos < output.size) return bad_cells("they are cut short");
  }
  return bytes;
}

Result<std::vector<Gid>> cells_from_base64(std::string_view text, std::string_view compression, std::size_t most) {
  const bool is_zstd = is_keyword(compression, "zstd");
  if (!compression.empty() && !is_zstd && !is_keyword(compression, "zlib") && !is_keyword(compression, "gzip")) {
    return bad_cells(fmt::format("the compression is {}; expected zlib, gzip, zstd or none", excerpt(compression)));
  }
  Result<Bytes> bytes = bytes_from_base64(text);
  if (!bytes) return bytes.error();
  if (!compression.empty()) {
    bytes = (is_zstd ? bytes_from_zstd : bytes_from_zlib)(*bytes, (most + 1) * sizeof(Gid));
    if (!bytes) return bad_cells(fmt::format("cannot unpack the cells as {}: {}", compression, bytes.error().message));
  }
  if (bytes->size() % sizeof(Gid) != 0) {
    return bad_cells(fmt::format("the cells come to {} bytes; expected {}", bytes->size(), most * sizeof(Gid)));
  }
  std::vector<Gid> cells(bytes->size() / sizeof(Gid));
  const std::uint8_t* next = bytes->data();
  for (Gid& cell : cells) {
    cell = next[0] | Gid{next[1]} << 8U | Gid{next[2]} << 16U | Gid{next[3]} << 24U;
    next += sizeof(Gid);
  }
  return cells;
}

Result<std::vector<Gid>> cells_from(const Element& data, std::string_view text, std::size_t most) {
  const std::string_view encoding = data.value("encoding");
  if (encoding.empty() || is_keyword(encoding, "csv")) return cells_from_csv(text, most);
  if (is_keyword(encoding, "base64")) return cells_from_base64(text, data.value("compression"), most);
  return bad_cells(fmt::format("the encoding is {}; expected csv or base64", excerpt(encoding)));
}

}  // namespace

std::optional<Gid> gid_in(std::string_view text) {
  // Some exporters write a flipped tile as a negative number.
  const std::optional<std::int64_t> whole = whole_number_in(text);
  if (!whole || *whole < std::numeric_limits<std::int32_t>::min() || *whole > std::numeric_limits<Gid>::max()) {
    return std::nullopt;
  }
  return static_cast<Gid>(*whole);
}

std::vector<Gid> decode_cells(const Element& data, const Element& holder, std::size_t count, Problems& problems) {
  Result<std::vector<Gid>> cells = cells_from(data, holder.text, count);
  if (!cells) {
    problems.error(holder.origin, cells.error().message);
  } else if (cells->size() > count) {
    problems.error(holder.origin,
                   fmt::format("there are more cells than the {} that width and height call for", count));
  } else if (cells->size() < count) {
    problems.error(holder.origin,
                   fmt::format("there are {} cells; width and height call for {}", cells->size(), count));
  } else {
    return std::move(*cells);
  }
  return {};
}

}  // namespace npc::io::tiled
