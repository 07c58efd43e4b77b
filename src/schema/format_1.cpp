#include "schema/format_1.hpp"

namespace npc::schema::format_1 {

std::string encoded_record(const std::vector<std::string>& fields) {
  std::string bytes;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i].empty()) bytes.append(1, static_cast<char>(i + 1)).append(fields[i]);
  }
  return bytes.append(1, end_of_record);
}

std::vector<std::string> read_each(const std::vector<Layout>& layouts, base::ByteReader& in) {
  std::vector<std::string> values;
  values.reserve(layouts.size());
  for (const Layout& layout : layouts) values.push_back(layout(in));
  return values;
}

std::string byte(base::ByteReader& in) { return {in.get<char>()}; }
std::string text(base::ByteReader& in) { return encoded(std::string(in.get_text())); }

Layout record(std::vector<Layout> fields) {
  return [fields = std::move(fields)](base::ByteReader& in) { return encoded_record(read_each(fields, in)); };
}

Layout list(Layout element, std::optional<std::uint32_t> count) {
  return [element = std::move(element), count](base::ByteReader& in) {
    const std::uint32_t size = count ? *count : in.get_count(1);
    std::string bytes = encoded(size);
    for (std::uint32_t i = 0; i < size && !in.failed(); ++i) bytes += element(in);
    return bytes;
  };
}

}  // namespace npc::schema::format_1
