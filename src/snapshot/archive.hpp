// The writer and the reader are called in the same way, `io(a, b, c)`, so one function describes a section to both.
// The reader fills in what is there already, so that lists keep their memory from one rollback to the next.
#pragma once

#include "base/inlining.hpp"
#include "snapshot/fixed_size.hpp"

#include <string>
#include <tuple>

// Compilers give up inlining part-way through a long list, and then keep the cursor in memory.
#if defined(__GNUC__) || defined(__clang__)
#define NPC_INLINE_ALL_CALLS [[gnu::flatten]]
#else
#define NPC_INLINE_ALL_CALLS
#endif

namespace npc::snapshot {

using StoredTarget = std::variant<Elsewhere, Point, AgentId, ItemId, DoorId>;

template <class T>
inline constexpr bool is_list = false;
template <class T, class Allocator>
inline constexpr bool is_list<std::vector<T, Allocator>> = true;
template <class T>
inline constexpr bool is_list<base::ShortList<T>> = true;
template <class T>
concept IsList = is_list<T>;

/// Calls `run` for each run of fields of a fixed size, and `other` for each field between those.
template <std::size_t First = 0, class... T, class Run, class Other>
NPC_ALWAYS_INLINE void for_each_run(Fields<T&...> fields, Run run, Other other) {
  constexpr std::array<bool, sizeof...(T) + 1> is_fixed{IsFixed<T>..., false};
  constexpr auto length =
      static_cast<std::size_t>(std::find(is_fixed.begin() + First, is_fixed.end(), false) - is_fixed.begin()) - First;
  if constexpr (length > 0) {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) { run(field_at<First + Index>(fields)...); }
    (std::make_index_sequence<length>());
  }
  if constexpr (First + length < sizeof...(T)) {
    other(field_at<First + length>(fields));
    for_each_run<First + length + 1>(fields, run, other);
  }
}

class Writer {
 public:
  static constexpr bool reads = false;
  const nav::Mesh* mesh = nullptr;  ///< For the working state.

  /// Only the bits of ids that are in `id_mask` are written.
  explicit Writer(base::ByteWriter& bytes, std::uint64_t id_mask = UINT64_MAX) : bytes_(bytes), id_mask_(id_mask) {}

  template <class... T>
  void operator()(T&&... values) {
    for_each_run(
        listed(values...), [this](auto&... run) { this->write_fixed(run...); },
        [this](auto& value) { this->write(value); });
  }
  /// Its four letters and its length, then what `content` writes.
  template <class Content>
  void section(std::string_view tag, Content content) {
    std::copy(tag.begin(), tag.end(), bytes_.claim(tag.size()));
    bytes_.put<std::uint64_t>(0);
    const std::size_t start = bytes_.size();
    content();
    bytes_.overwrite<std::uint64_t>(start - sizeof(std::uint64_t), bytes_.size() - start);
  }

 private:
  template <class... T>
  NPC_INLINE_ALL_CALLS void write_fixed(T&... values) {
    [[maybe_unused]] WriteCursor to(bytes_.claim((Fixed<T>::size + ... + 0)), mesh, id_mask_);
    (Fixed<T>::copy(to, values), ...);
  }
  template <IsList List>
  NPC_INLINE_ALL_CALLS void write_each_fixed(List& values) {
    using T = typename List::value_type;
    WriteCursor to(bytes_.claim(values.size() * static_cast<std::size_t>(Fixed<T>::size)), mesh, id_mask_);
    for (T& value : values) Fixed<T>::copy(to, value);
  }
  void write_count(std::size_t count) { bytes_.put(static_cast<std::uint32_t>(count)); }

  template <class T>
  void write(T& value) {
    if constexpr (IsFixed<T>) {
      write_fixed(value);
    } else if constexpr (HasFields<T>) {
      fields_of(value).apply(*this);
    } else {
      std::apply(*this, value);
    }
  }
  void write(std::string& text) { bytes_.put_text(text); }
  void write(rules::Task& task) {
    bytes_.put(static_cast<std::uint8_t>(task.index()));
    task.visit(*this);
  }
  template <class T>
  void write(base::Rare<T>& rare) {
    bool present = rare.edited() != nullptr;
    // The state hash must not tell an agent that has had a routine from one that never had.
    if constexpr (requires { rare->is_empty(); }) present = !rare->is_empty();
    write_fixed(present);
    if (present) write(rare.edit());
  }
  void write(Target& target) {
    StoredTarget stored;
    if (const auto* point = target.get_if<Point>()) stored = *point;
    if (const auto* agent = target.get_if<AgentId>()) stored = *agent;
    if (const auto* item = target.get_if<ItemId>()) stored = *item;
    if (const auto* door = target.get_if<DoorId>()) stored = *door;
    write(stored);
  }
  template <class... T>
  void write(std::variant<T...>& value) {
    bytes_.put(static_cast<std::uint8_t>(value.index()));
    std::visit(*this, value);
  }
  template <IsList List>
  void write(List& values) {
    using T = typename List::value_type;
    write_count(values.size());
    if constexpr (IsFixed<T>) {
      if (!values.empty()) write_each_fixed(values);
    } else {
      for (T& value : values) write(value);
    }
  }
  template <class T>
  void write(base::SortedSet<T>& values) {
    write_count(values.size());
    for (T value : values) write(value);
  }
  template <class T>
  void write(base::SortedMap<std::uint32_t, T>& values) {
    write_count(values.size());
    for (auto& entry : values) {
      bytes_.put(entry.first);
      write(entry.second);
    }
  }

  base::ByteWriter& bytes_;
  std::uint64_t id_mask_;
};

/// After a fault it leaves numbers as they are and empties lists, so it soon comes to the end.
class Reader {
 public:
  static constexpr bool reads = true;
  const nav::Mesh* mesh = nullptr;  ///< For the working state.

  explicit Reader(base::Bytes bytes) : bytes_(bytes) {}

  template <class... T>
  void operator()(T&&... values) {
    for_each_run(
        listed(values...), [this](auto&... run) { this->read_fixed(run...); },
        [this](auto& value) { this->read(value); });
  }
  /// A section that is not there reads as zeros. So state that a later release adds is empty in older snapshots.
  template <class Content>
  void section(std::string_view tag, Content content) {
    if (failed()) return;
    section_ = tag;
    base::ByteReader rest = bytes_;
    const base::Bytes found = rest.get_bytes(tag.size());
    const bool present = std::equal(found.begin(), found.end(), tag.begin(), tag.end());
    static constexpr std::array<std::uint8_t, 256> zeros{};
    if (!present) rest = bytes_;
    bytes_ = base::ByteReader(present ? rest.get_bytes(rest.get<std::uint64_t>()) : zeros);
    content();
    if (present && bytes_.remaining() > 0) fail();
    if (!failed()) bytes_ = rest;
  }

  void fail() { bytes_.fail(); }
  void require(bool holds) {
    if (!holds) fail();
  }
  [[nodiscard]] bool failed() const { return bytes_.failed(); }
  [[nodiscard]] std::size_t remaining() const { return bytes_.remaining(); }
  /// The tag of the latest section that was begun.
  [[nodiscard]] std::string_view latest_section() const { return section_; }

 private:
  template <class... T>
  bool read_from(const std::uint8_t* run, T&... values) const {
    if (!is_within<bounds_of<T...>>(run)) return false;
    ReadCursor from(run, mesh);
    (Fixed<T>::copy(from, values), ...);
    return from.fits_the_mesh;
  }
  template <class... T>
  NPC_INLINE_ALL_CALLS void read_fixed(T&... values) {
    constexpr std::uint64_t size = (Fixed<T>::size + ... + 0);
    require(remaining() >= size && read_from(bytes_.get_bytes(size).data(), values...));
  }
  /// The bytes are known to be there.
  template <IsList List>
  NPC_INLINE_ALL_CALLS void read_each_fixed(List& values) {
    using T = typename List::value_type;
    const std::uint8_t* run = bytes_.get_bytes(values.size() * Fixed<T>::size).data();
    for (T& value : values) require(read_from(std::exchange(run, run + Fixed<T>::size), value));
  }

  template <class T>
  void read(T& value) {
    if constexpr (IsFixed<T>) {
      read_fixed(value);
    } else if constexpr (HasFields<T>) {
      fields_of(value).apply(*this);
    } else {
      std::apply(*this, value);
    }
  }
  void read(std::string& text) { text = bytes_.get_text(); }
  void read(Routine& routine) {
    require(++routine_depth_ <= limits::routine_depth);
    fields_of(routine).apply(*this);
    --routine_depth_;
  }
  void read(rules::Task& task) {
    const auto index = bytes_.get<std::uint8_t>();
    require(index < rules::Task::kinds);
    if (failed()) return;
    if (task.index() != index) task = rules::Task::of_kind(index);
    task.visit(*this);
  }
  template <class T>
  void read(base::Rare<T>& rare) {
    bool present = false;
    read_fixed(present);
    if (present) {
      read(rare.edit());
    } else {
      rare.reset();
    }
  }
  void read(Target& target) {
    StoredTarget stored;
    read(stored);
    target = {};
    const auto adopt = [&](auto& content) {
      if constexpr (!std::is_same_v<decltype(content), Elsewhere&>) target = content;
    };
    std::visit(adopt, stored);
  }
  template <class... T>
  void read(std::variant<T...>& value) {
    using Variant = std::variant<T...>;
    const auto index = bytes_.get<std::uint8_t>();
    static constexpr std::array<void (*)(Variant&), sizeof...(T)> become{
        [](Variant& v) { v.template emplace<T>(); }...};
    require(index < become.size());
    if (failed()) return;
    if (value.index() != index) become[index](value);
    std::visit(*this, value);
  }
  template <IsList List>
  void read(List& values) {
    using T = typename List::value_type;
    if constexpr (IsFixed<T>) {
      const std::uint32_t count = bytes_.get_count(Fixed<T>::size);
      if (count != values.size()) values.resize(count);
      if (count > 0) read_each_fixed(values);
    } else {
      // It grows as it is read, since an element takes far more memory than the byte that may stand for it.
      const std::uint32_t count = bytes_.get_count(1);
      if (count < values.size()) values.resize(count);
      for (std::uint32_t i = 0; i < count && !failed(); ++i)
        read(i < values.size() ? values[i] : values.emplace_back());
    }
  }
  template <class T>
  void read(base::SortedSet<T>& values) {
    values.clear();
    for (std::uint32_t left = bytes_.get_count(Fixed<T>::size); left > 0; --left) {
      T value{};
      read(value);
      values.emplace_hint(values.end(), value);
    }
  }
  template <class T>
  void read(base::SortedMap<std::uint32_t, T>& values) {
    auto next = values.begin();
    for (std::uint32_t left = bytes_.get_count(1); left > 0 && !failed(); --left) {
      const auto key = bytes_.get<std::uint32_t>();
      while (next != values.end() && next->first < key) next = values.erase(next);
      require(next == values.begin() || std::prev(next)->first < key);
      next = values.try_emplace(next, key);
      read((next++)->second);
    }
    values.erase(next, values.end());
  }

  base::ByteReader bytes_;
  std::string_view section_;
  std::size_t routine_depth_ = 0;
};

}  // namespace npc::snapshot
