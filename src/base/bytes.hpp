// Little-endian byte streams, for the formats that are stored.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace npc::base {

using Bytes = std::span<const std::uint8_t>;

/// A number whose every bit pattern is a value. Name the width: `long` and `size_t` differ between platforms.
template <class T>
concept Storable = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;

template <Storable T>
void store_little_endian(std::uint8_t* to, T value) {
  std::memcpy(to, &value, sizeof value);
  if constexpr (std::endian::native == std::endian::big) std::reverse(to, to + sizeof value);
}

template <Storable T>
T load_little_endian(const std::uint8_t* from) {
  std::array<std::uint8_t, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), from, sizeof(T));
  if constexpr (std::endian::native == std::endian::big) std::reverse(bytes.begin(), bytes.end());
  return std::bit_cast<T>(bytes);
}

/// Replaces what a buffer holds, and reuses its memory. The buffer is whole once `finish` has been called.
class ByteWriter {
 public:
  explicit ByteWriter(std::vector<std::uint8_t>& buffer)
      : buffer_(buffer), next_(buffer.data()), end_(buffer.data() + buffer.size()) {}

  template <Storable T>
  void put(T value) {
    store_little_endian(claim(sizeof value), value);
  }
  /// LEB128: seven bits at a time, lowest first, with the top bit set in every byte but the last.
  void put_varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) put(static_cast<std::uint8_t>(value | 0x80U));
    put(static_cast<std::uint8_t>(value));
  }
  void put_bytes(Bytes bytes) { std::copy(bytes.begin(), bytes.end(), claim(bytes.size())); }
  /// Its length in 32 bits, then its bytes.
  void put_text(std::string_view text) {
    put(static_cast<std::uint32_t>(text.size()));
    if (!text.empty()) std::memcpy(claim(text.size()), text.data(), text.size());
  }
  /// Fills in a value, such as a length, for which room was put earlier.
  template <Storable T>
  void overwrite(std::size_t offset, T value) {
    store_little_endian(buffer_.data() + offset, value);
  }

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(next_ - buffer_.data()); }
  /// Valid until more is put.
  [[nodiscard]] Bytes written() const { return {buffer_.data(), size()}; }
  void finish() {
    buffer_.resize(size());
    end_ = next_;
  }
  /// Room for so many bytes, for the caller to fill before any more is put.
  std::uint8_t* claim(std::size_t count) {
    if (static_cast<std::size_t>(end_ - next_) < count) [[unlikely]] {
      grow(count);
    }
    std::uint8_t* claimed = next_;
    next_ += count;
    return claimed;
  }

 private:
  void grow(std::size_t count);

  std::vector<std::uint8_t>& buffer_;
  std::uint8_t* next_;
  std::uint8_t* end_;
};

/// Never reads past the end. From the first try to, it has `failed` and gives only zeros, so one check at the end will
/// do.
class ByteReader {
 public:
  explicit ByteReader(Bytes bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  template <Storable T>
  T get() {
    if (remaining() < sizeof(T)) [[unlikely]] {
      fail();
      return 0;
    }
    next_ += sizeof(T);
    return load_little_endian<T>(next_ - sizeof(T));
  }
  std::uint64_t get_varint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = get<std::uint8_t>();
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    fail();
    return 0;
  }
  bool skip_if(std::uint8_t byte) {
    if (next_ == end_ || *next_ != byte) return false;
    ++next_;
    return true;
  }
  Bytes get_bytes(std::uint64_t count) {
    if (remaining() < count) {
      fail();
      return {};
    }
    const Bytes bytes(next_, static_cast<std::size_t>(count));
    next_ += bytes.size();
    return bytes;
  }
  std::string_view get_text() {
    const Bytes bytes = get_bytes(get<std::uint32_t>());
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }
  /// The 32-bit length of a list. It fails if so many cannot follow, so the result is safe to allocate.
  std::uint32_t get_count(std::size_t least_bytes_each) {
    const auto count = get<std::uint32_t>();
    if (std::uint64_t{count} * least_bytes_each <= remaining()) return count;
    fail();
    return 0;
  }

  [[nodiscard]] std::size_t remaining() const { return static_cast<std::size_t>(end_ - next_); }
  [[nodiscard]] bool failed() const { return failed_; }
  /// Also for the caller, when what it read makes no sense.
  void fail() {
    failed_ = true;
    next_ = end_;
  }

 private:
  const std::uint8_t* next_;
  const std::uint8_t* end_;
  bool failed_ = false;
};

/// Run-length encoding: a length from 1 to 255 and then a value, again and again.
void put_runs(ByteWriter& out, Bytes values);
void get_runs(ByteReader& in, std::size_t count, std::vector<std::uint8_t>& values);

}  // namespace npc::base
