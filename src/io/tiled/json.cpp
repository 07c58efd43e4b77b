// JSON to elements: an object is an element named after its key, and its plain values are attributes.
#include "io/text.hpp"
#include "io/tiled/element.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <istream>

namespace npc::io::tiled {
namespace {

/// The parser gives positions only with errors. So this is also the buffer that it reads from, a byte at a time.
class JsonElements final : public nlohmann::json::json_sax_t, private std::streambuf {
 public:
  JsonElements(std::string& text, const Origin& file, std::size_t& values_left, Problems& problems)
      : lines_(text, file), values_left_(values_left), problems_(problems) {
    setg(text.data(), text.data(), text.data() + text.size());
  }

  std::optional<Element> parse() {
    std::istream stream(this);
    if (!nlohmann::json::sax_parse(stream, this)) return std::nullopt;
    reshape_as_xml(root_);
    return std::move(root_);
  }

  bool null() override { return !(open_.back().is_array || is_at_measure()) || add("null"); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(fmt::format_int(value).c_str()); }
  bool number_unsigned(number_unsigned_t value) override { return add(fmt::format_int(value).c_str()); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(fmt::to_string(value)); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return true; }

  bool key(string_t& name) override {
    key_origin_ = lines_.at(bytes_read() - std::min(bytes_read(), name.size() + 2));
    // An array's key is copied to each of its objects.
    open_.back().key = name.substr(0, longest_name);
    return true;
  }

  bool start_object(std::size_t /*size*/) override {
    Element* element = &root_;
    if (!open_.empty()) {
      if (is_at_measure() && !add("{...}")) return false;
      element = &open_.back().element->children.emplace_back();
      element->name = open_.back().key;
      element->is_listed = open_.back().is_array;
    }
    element->origin = lines_.at(bytes_read() - 1);
    return enter({element, "", false});
  }

  bool start_array(std::size_t /*size*/) override {
    if (is_at_measure() && !add("[...]")) return false;
    const Open outer = open_.back();
    if (outer.is_array || outer.is_in_properties || !is_keyword(outer.key, "data")) {
      return enter({outer.element, outer.key, true});
    }
    Element& data = outer.element->children.emplace_back(Element{.name = "data", .origin = key_origin_});
    return enter({&data, "", true, true});
  }

  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // The rest repeats the position, and quotes a token of any length.
    std::string_view cause = error.what();
    cause = cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
    for (const std::string_view lead : {"] ", " - "}) {
      if (const std::size_t at = cause.find(lead); at != std::string_view::npos) cause.remove_prefix(at + lead.size());
    }
    problems_.error(lines_.at(position - 1), fmt::format("this is not sound JSON: {}", cause));
    return false;
  }

 private:
  struct Open {
    Element* element = nullptr;
    std::string key{};
    bool is_array = false;
    bool holds_cells = false;
    bool is_in_properties = false;  ///< Where the keys are the game's own.
  };

  [[nodiscard]] std::size_t bytes_read() const { return static_cast<std::size_t>(gptr() - eback()); }

  /// To pass over a value that is no number here would move an object or shrink it. JSON has NaN written as null.
  [[nodiscard]] bool is_at_measure() const {
    constexpr std::array<std::string_view, 7> measures{"x", "y", "width", "height", "rotation", "offsetx", "offsety"};
    const Open& open = open_.back();
    return !open.is_array && !open.is_in_properties &&
           std::ranges::any_of(measures, [&](std::string_view measure) { return is_keyword(open.key, measure); });
  }

  bool add(std::string_view value) {
    const Open& open = open_.back();
    if (open.holds_cells) open.element->text.append(value) += ',';
    if (!open.is_array) {
      open.element->attributes.push_back({open.key, std::string(value), key_origin_});
    } else if (open.is_in_properties) {
      open.element->children.push_back({.name = open.key,
                                        .origin = key_origin_,
                                        .attributes = {{"value", std::string(value), key_origin_}},
                                        .is_listed = true,
                                        .is_untyped = true});
    } else {
      return true;
    }
    return count_value();
  }

  bool enter(Open open) {
    if (!open_.empty()) {
      const Open& outer = open_.back();
      open.is_in_properties =
          outer.is_in_properties || is_keyword(outer.key, "properties") || is_keyword(outer.key, "tileproperties");
    }
    open_.push_back(std::move(open));
    if (open_.size() <= most_nesting) return count_value();
    report_too_deep(lines_.at(bytes_read() - 1), problems_);
    return false;
  }

  bool leave() {
    open_.pop_back();
    return true;
  }

  bool count_value() {
    if (values_left_ == 0) {
      report_too_many_values(lines_.at(bytes_read()), problems_);
      return false;
    }
    --values_left_;
    return true;
  }

  LineCounter lines_;
  std::size_t& values_left_;
  Problems& problems_;
  Element root_;
  std::vector<Open> open_;
  Origin key_origin_;
};

}  // namespace

std::optional<Element> parse_json(std::string text, const Origin& file, std::size_t& values_left, Problems& problems) {
  return JsonElements(text, file, values_left, problems).parse();
}

}  // namespace npc::io::tiled
