// Values to bytes and back, field by field. Snapshots and map files are both written so; docs/snapshot-format.md gives
// the encoding. The decoder checks only the form. Ranges are for validate.hpp.
#pragma once

#include "base/bytes.hpp"
#include "base/rare.hpp"
#include "schema/spec.hpp"
#include "schema/values.hpp"

namespace npc::schema {

inline constexpr std::uint8_t end_of_record = 0;

class Encoder {
 public:
  static constexpr bool reads = false;

  /// For a hash, an id counts only by its slot: its tag and generation differ between worlds that are alike.
  enum class For : bool { Storage, Hash };

  explicit Encoder(base::ByteWriter& out, For purpose = For::Storage) : out_(out), is_for_hash_(purpose == For::Hash) {}

  template <class T>
  void value(const T& held) {
    if constexpr (std::is_enum_v<T> || std::same_as<T, bool>) {
      out_.put(static_cast<std::uint8_t>(held));
    } else if constexpr (std::is_floating_point_v<T>) {
      out_.put(held);
    } else if constexpr (std::is_unsigned_v<T>) {
      out_.put_varint(held);
    } else if constexpr (std::is_integral_v<T>) {
      out_.put_varint(std::uint64_t{2} * static_cast<std::uint64_t>(held < 0 ? -(held + 1) : held) +
                      (held < 0 ? 1U : 0U));
    } else if constexpr (IsId<T>) {
      out_.put(is_for_hash_ && held ? (held.value & slot_mask) + 1 : held.value);
    } else if constexpr (Text<T>) {
      value(held.size());
      out_.put_bytes({reinterpret_cast<const std::uint8_t*>(held.data()), held.size()});
    } else if constexpr (std::same_as<T, Target>) {
      out_.put(alternative_of(held));
      held.visit([this](const auto& content) { this->value(content); });
    } else if constexpr (Optional<T>) {
      value(held.has_value());
      if (held) value(*held);
    } else if constexpr (Variant<T>) {
      out_.put(number_of(held));
      std::visit([this](const auto& content) { this->value(content); }, held);
    } else if constexpr (List<T>) {
      value(held.size());
      for (const auto& element : held) value(element);
    } else if constexpr (Record<T>) {
      for_each_field(held, *this);
      out_.put(end_of_record);
    } else if constexpr (!std::same_as<T, std::monostate>) {
      held.encode(*this);
    }
  }
  /// Tiles, as runs of up to 255 equal values.
  void value(const std::vector<std::uint8_t>& tiles) {
    value(tiles.size());
    put_runs(out_, tiles);
  }
  void value(const Order& order);

  template <class T>
  void operator()(const FieldInfo& info, const T& member) {
    if (!info.spec.is_part_of_id || !is_for_hash_) field(info.number, member);
  }
  template <class T>
  void field(std::uint8_t number, const T& member) {
    out_.put(number);
    value(member);
  }
  /// Left out unless it differs from its defaults.
  template <class T>
  void field(std::uint8_t number, const base::Rare<T>& member) {
    // The state hash must not tell an agent that has had a routine from one that never had.
    if constexpr (requires { member->is_empty(); }) {
      if (member->is_empty()) return;
    }
    if (member.has_been_edited()) field(number, *member);
  }
  void byte(std::uint8_t byte) { out_.put(byte); }
  /// Says that a field follows, for the caller to write. It mirrors the decoder, so that one function can serve both.
  bool has(std::uint8_t number) {
    out_.put(number);
    return true;
  }
  template <class Fields>
  void record(Fields fields) {
    fields();
    out_.put(end_of_record);
  }

 private:
  base::ByteWriter& out_;
  bool is_for_hash_;
};

template <class T>
std::vector<std::uint8_t> encode(const T& value) {
  std::vector<std::uint8_t> bytes(2 * sizeof(std::uint64_t));
  base::ByteWriter out(bytes);
  Encoder(out).value(value);
  out.finish();
  return bytes;
}

/// It fills in values that have their defaults, and a field that the bytes lack keeps its default.
class Decoder {
 public:
  static constexpr bool reads = true;

  explicit Decoder(base::Bytes bytes) : in_(bytes) {}

  template <class T>
  void value(T& held) {
    if constexpr (std::is_enum_v<T> || std::same_as<T, bool>) {
      const auto byte = in_.get<std::uint8_t>();
      require(std::is_enum_v<T> || byte <= 1);
      held = static_cast<T>(byte);
    } else if constexpr (std::is_floating_point_v<T>) {
      held = in_.get<T>();
    } else if constexpr (std::is_unsigned_v<T>) {
      narrow(in_.get_varint(), held);
    } else if constexpr (std::is_integral_v<T>) {
      const std::uint64_t folded = in_.get_varint();
      const auto half = static_cast<std::int64_t>(folded / 2);
      narrow(folded % 2 == 0 ? half : -half - 1, held);
    } else if constexpr (IsId<T>) {
      held.value = in_.get<std::uint64_t>();
    } else if constexpr (Text<T>) {
      const base::Bytes bytes = in_.get_bytes(in_.get_varint());
      held.assign(bytes.begin(), bytes.end());
    } else if constexpr (std::same_as<T, Target>) {
      read_target(held);
    } else if constexpr (Optional<T>) {
      bool is_present = false;
      value(is_present);
      if (is_present) value(held.emplace());
    } else if constexpr (Variant<T>) {
      read_variant(held);
    } else if constexpr (List<T>) {
      read_list(held);
    } else if constexpr (Record<T>) {
      for_each_field(held, *this);
      require(in_.skip_if(end_of_record));
    } else {
      held.decode(*this);
    }
  }
  void value(std::vector<std::uint8_t>& tiles) {
    const std::uint64_t count = in_.get_varint();
    require(count <= std::uint64_t{limits::map_side} * limits::map_side);
    get_runs(in_, static_cast<std::size_t>(count), tiles);
  }
  void value(Order& order);

  template <class T>
  void operator()(const FieldInfo& info, T& member) {
    field(info.number, member);
  }
  template <class T>
  void field(std::uint8_t number, T& member) {
    if (has(number)) value(member);
  }
  template <class T>
  void field(std::uint8_t number, base::Rare<T>& member) {
    if (has(number)) value(member.edit());
  }
  std::uint8_t byte() { return in_.get<std::uint8_t>(); }
  /// Whether this field comes next. If so, the caller reads it.
  bool has(std::uint8_t number) { return in_.skip_if(number); }
  template <class Fields>
  void record(Fields fields) {
    fields();
    require(in_.skip_if(end_of_record));
  }

  /// After a fault it reads only zeros and empty lists, so it soon comes to the end.
  void require(bool holds) {
    if (!holds) in_.fail();
  }
  [[nodiscard]] bool failed() const { return in_.failed(); }
  [[nodiscard]] bool has_read_all() const { return !in_.failed() && in_.remaining() == 0; }

 private:
  template <class Wide, class T>
  void narrow(Wide wide, T& held) {
    require(std::in_range<T>(wide));
    held = static_cast<T>(wide);
  }

  void read_target(Target& target) {
    const auto number = in_.get<std::uint8_t>();
    require(number < std::variant_size_v<StoredTarget>);
    std::uint8_t index = 0;
    for_each_alternative<StoredTarget>([&]<class T>(std::type_identity<T>) {
      if (index++ != number) return;
      if constexpr (!std::same_as<T, std::monostate>) {
        T content;
        this->value(content);
        target = content;
      }
    });
  }

  template <class T>
  void read_variant(T& held) {
    std::optional<T> made = with_number<T>(in_.get<std::uint8_t>());
    require(made && depth_ <= limits::routine_depth);
    if (!made || failed()) return;
    held = std::move(*made);
    ++depth_;
    std::visit([this](auto& content) { this->value(content); }, held);
    --depth_;
  }

  /// A list grows as it is read, so that a forged count cannot claim more memory than its bytes justify.
  template <class T>
  void read_list(T& list) {
    const std::uint64_t count = in_.get_varint();
    if constexpr (FixedList<T>) {
      require(count == list.size());
      for (auto& element : list) value(element);
    } else {
      list.clear();
      while (list.size() < count && !failed()) read_element(list);
    }
  }

  template <class T>
  void read_element(T& list) {
    if constexpr (requires { typename T::mapped_type; }) {
      std::pair<typename T::key_type, typename T::mapped_type> entry{};
      value(entry);
      require(list.insert(std::move(entry)).second);
    } else if constexpr (requires { typename T::key_type; }) {
      typename T::key_type key{};
      value(key);
      require(list.insert(key).second);
    } else {
      value(list.emplace_back());
    }
  }

  base::ByteReader in_;
  std::size_t depth_ = 0;
};

}  // namespace npc::schema
