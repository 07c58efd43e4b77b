// Format 1 of snapshots and map files held values one after another, with no numbers. A `Layout` says how one such
// value lay, and turns it into today's encoding. So the old format is frozen in its layouts, which know of no struct.
#pragma once

#include "schema/encoding.hpp"

#include <functional>
#include <optional>
#include <string>

namespace npc::schema::format_1 {

/// Reads one old value, and returns its bytes in today's encoding.
using Layout = std::function<std::string(base::ByteReader&)>;

/// A value in today's encoding.
template <class T>
std::string encoded(const T& value) {
  const std::vector<std::uint8_t> bytes = encode(value);
  return {bytes.begin(), bytes.end()};
}
/// The same for a record whose fields have the numbers 1, 2, 3 and so on. An empty field is left out.
std::string encoded_record(const std::vector<std::string>& fields);
/// Reads values that lay one after another.
std::vector<std::string> read_each(const std::vector<Layout>& layouts, base::ByteReader& in);

// These are layouts. A bool or an enumerator is a byte, and an id is eight bytes, as a double is.
template <class T>
std::string number(base::ByteReader& in) {
  return encoded(in.get<T>());
}
inline constexpr auto f32 = number<float>;
inline constexpr auto f64 = number<double>;
inline constexpr auto u32 = number<std::uint32_t>;
inline constexpr auto u64 = number<std::uint64_t>;
inline constexpr auto i32 = number<std::int32_t>;
std::string byte(base::ByteReader& in);
std::string text(base::ByteReader& in);

Layout record(std::vector<Layout> fields);
/// The count came first, unless it is given.
Layout list(Layout element, std::optional<std::uint32_t> count = std::nullopt);

}  // namespace npc::schema::format_1
