// Reads tilesets, objects and templates, which refer to each other and to further files.
#pragma once

#include "io/files.hpp"
#include "io/tiled/element.hpp"
#include "io/tiled/model.hpp"

#include <npc/io/loading.hpp>

#include <map>
#include <string>
#include <string_view>

namespace npc::io::tiled {

class Assets {
 public:
  Assets(Model& model, const FileReader& reader, Problems& problems)
      : model_(model), reader_(reader), problems_(problems) {}

  /// Parses a file and keeps it in the model. Null after an error, as when it is not a `type`.
  const Element* open(const std::string& path, std::string_view bytes, std::string_view type);
  /// Those of a map or a template.
  Tilesets read_tilesets(const Element& parent);
  Object read_object(const Element& element, const Tilesets& tilesets);

 private:
  /// What has come of a file, which is read only once.
  struct File {
    bool is_open = true;
    const Tileset* tileset = nullptr;
    const Object* object = nullptr;
  };

  const File& follow(const Attribute& reference, std::string_view type);
  void load(File& file, const Attribute& reference, const std::string& path, std::string_view type);
  const Tileset* read_tileset(const Element& element);
  void read_tile(const Element& element, Tileset& tileset);
  void read_shape(const Element& element, Object& object);

  Model& model_;
  const FileReader& reader_;
  Problems& problems_;
  std::map<std::pair<std::string, std::string_view>, File> files_;  ///< By path and type.
  std::size_t depth_ = 0;
  std::size_t bytes_left_ = largest_map_file;
  std::size_t values_left_ = most_values;
};

}  // namespace npc::io::tiled
