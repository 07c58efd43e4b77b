#ifdef NPC_HAS_GLTF

#include "bake/gltf_scene.hpp"

#include "bake/checks.hpp"
#include "base/validate.hpp"

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <optional>

namespace npc::bake {
namespace {

// With these the triangles are not where the core format has them.
constexpr std::array<std::string_view, 3> unread_extensions{"KHR_draco_mesh_compression", "EXT_meshopt_compression",
                                                            "EXT_mesh_gpu_instancing"};
// Over all the nodes that use them.
constexpr std::size_t most_vertices = 3 * most_triangles;

template <class T>
double number_at(const unsigned char* bytes, bool is_normalised) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return is_normalised && std::is_integral_v<T>
             ? std::max(value / static_cast<double>(std::numeric_limits<T>::max()), -1.0)
             : value;
}

struct ComponentType {
  int code = 0;
  std::size_t bytes = 0;
  double (*read)(const unsigned char*, bool) = nullptr;
};

constexpr std::array<ComponentType, 6> component_types{
    {{TINYGLTF_COMPONENT_TYPE_BYTE, 1, number_at<std::int8_t>},
     {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, 1, number_at<std::uint8_t>},
     {TINYGLTF_COMPONENT_TYPE_SHORT, 2, number_at<std::int16_t>},
     {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, 2, number_at<std::uint16_t>},
     {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 4, number_at<std::uint32_t>},
     {TINYGLTF_COMPONENT_TYPE_FLOAT, 4, number_at<float>}}};

/// Where a list of numbers lies.
struct NumberList {
  int view = -1;
  std::size_t offset = 0;
  int component_type = 0;
  std::size_t count = 0;
  std::size_t width = 1;  ///< Numbers to an element.
  bool is_normalised = false;
};

/// After a mistake it reads nothing more.
class SceneReader {
 public:
  explicit SceneReader(const tinygltf::Model& model) : model_(model) {}

  Result<Level> read() {
    for (const std::string& name : model_.extensionsUsed) {
      const bool has_fallback =
          name != unread_extensions[2] && std::ranges::count(model_.extensionsRequired, name) == 0;
      if (std::ranges::count(unread_extensions, name) > 0 && !has_fallback)
        fail(fmt::format("it uses {}; export it without that", name));
    }
    add_nodes();
    if (level_.indices.empty()) fail("there are no triangles in its scene");
    if (error_) return *error_;
    level_.up = Up::Y;
    return std::move(level_);
  }

 private:
  void fail(std::string cause, ErrorCode code = ErrorCode::BadFile) {
    if (!error_) error_ = {code, std::move(cause)};
  }

  /// Null after a complaint.
  template <class T>
  const T* find(const std::vector<T>& list, int index, std::string_view kind) {
    if (index < 0 || static_cast<std::size_t>(index) >= list.size())
      fail(fmt::format("{} {} is missing; there are {}", kind, index, list.size()));
    return error_ ? nullptr : &list[static_cast<std::size_t>(index)];
  }

  std::vector<double> read_numbers(const NumberList& list) {
    const auto* type = std::ranges::find(component_types, list.component_type, &ComponentType::code);
    if (type == component_types.end()) fail(fmt::format("there is no componentType {}", list.component_type));
    const tinygltf::BufferView* view = find(model_.bufferViews, list.view, "bufferView");
    const tinygltf::Buffer* buffer = view != nullptr ? find(model_.buffers, view->buffer, "buffer") : nullptr;
    if (buffer == nullptr || list.count == 0) return {};
    const std::size_t element = type->bytes * list.width;
    const std::size_t stride = view->byteStride != 0 ? view->byteStride : element;
    const std::size_t size = buffer->data.size();
    if (view->byteOffset > size || view->byteLength > size - view->byteOffset || list.offset > view->byteLength ||
        element > view->byteLength - list.offset ||
        list.count - 1 > (view->byteLength - list.offset - element) / stride) {
      fail(fmt::format("bufferView {} or its buffer is too short for the {} elements that are read from it", list.view,
                       list.count));
      return {};
    }
    std::vector<double> numbers(list.count * list.width);
    for (std::size_t i = 0; i < numbers.size(); ++i)
      numbers[i] = type->read(
          &buffer->data[view->byteOffset + list.offset + i / list.width * stride + i % list.width * type->bytes],
          list.is_normalised);
    return numbers;
  }

  std::vector<double> read_accessor(int index, int type) {
    const tinygltf::Accessor* accessor = find(model_.accessors, index, "accessor");
    if (accessor == nullptr) return {};
    const std::size_t width = type == TINYGLTF_TYPE_VEC3 ? 3 : 1;
    if (accessor->type != type)
      fail(fmt::format("accessor {} has to be of type {}", index, width == 3 ? "VEC3" : "SCALAR"));
    if (accessor->bufferView < 0 && !accessor->sparse.isSparse)
      fail(fmt::format("accessor {} has no bufferView", index));
    if (accessor->count > 2 * most_vertices - elements_) fail(too_many(), ErrorCode::LimitExceeded);
    if (error_) return {};
    elements_ += accessor->count;
    std::vector<double> numbers =
        accessor->bufferView < 0 ? std::vector<double>(accessor->count * width)
                                 : read_numbers({accessor->bufferView, accessor->byteOffset, accessor->componentType,
                                                 accessor->count, width, accessor->normalized});
    if (accessor->sparse.isSparse) patch(*accessor, width, numbers);
    return error_ ? std::vector<double>() : numbers;
  }

  void patch(const tinygltf::Accessor& accessor, std::size_t width, std::vector<double>& numbers) {
    const auto& sparse = accessor.sparse;
    const auto count = static_cast<std::size_t>(sparse.count);
    if (count > accessor.count) return fail("a sparse accessor replaces more elements than it has");
    const std::vector<double> places =
        read_numbers({sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
                      sparse.indices.componentType, count});
    const std::vector<double> values =
        read_numbers({sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset),
                      accessor.componentType, count, width, accessor.normalized});
    for (std::size_t i = 0; i < count * width && !error_; ++i) {
      const double place = places[i / width];
      const bool is_in_range = place >= 0 && place < static_cast<double>(accessor.count);
      if (!is_in_range) return fail("a sparse accessor has an index that is out of range");
      numbers[static_cast<std::size_t>(place) * width + i % width] = values[i];
    }
  }

  static std::string too_many() {
    return fmt::format("there are too many triangles or vertices; the limit is {} triangles", most_triangles);
  }

  void add_primitive(const tinygltf::Primitive& primitive, const glm::dmat4& transform, int mesh) {
    const auto positions = primitive.attributes.find("POSITION");
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN ||
        positions == primitive.attributes.end())
      return;
    const std::vector<double> points = read_accessor(positions->second, TINYGLTF_TYPE_VEC3);
    const std::size_t first = level_.vertices.size();
    const std::size_t count = points.size() / 3;
    for (std::size_t i = 0; i < count; ++i) {
      level_.vertices.emplace_back(transform * glm::dvec4(points[3 * i], points[3 * i + 1], points[3 * i + 2], 1));
      if (!base::is_finite(level_.vertices.back()))
        return fail(fmt::format("vertex {} of mesh {} is not finite", i, mesh));
    }
    std::vector<double> corners(primitive.indices < 0 ? count : 0);
    std::iota(corners.begin(), corners.end(), 0.0);
    if (primitive.indices >= 0) corners = read_accessor(primitive.indices, TINYGLTF_TYPE_SCALAR);
    const auto stray = std::ranges::find_if_not(
        corners, [&](double corner) { return corner >= 0 && corner < static_cast<double>(count); });
    if (stray != corners.end())
      return fail(fmt::format("mesh {} has the index {}, and only {} vertices there", mesh, *stray, count));
    // A mirror turns fronts into backs.
    const bool is_mirrored = glm::determinant(transform) < 0;
    for (std::size_t i = 2; i < corners.size(); i += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
      std::array triangle{corners[primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2], corners[i - 1],
                          corners[i]};
      if (is_mirrored != (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1))
        std::swap(triangle[0], triangle[1]);
      for (const double corner : triangle)
        level_.indices.push_back(static_cast<std::uint32_t>(first + static_cast<std::size_t>(corner)));
      if (level_.indices.size() > 3 * most_triangles) return fail(too_many(), ErrorCode::LimitExceeded);
    }
  }

  glm::dmat4 transform_of(const tinygltf::Node& node, int index) {
    const auto has = [&](const std::vector<double>& numbers, std::size_t count, std::string_view key) {
      if (!numbers.empty() && numbers.size() != count)
        fail(fmt::format("the {} of node {} has {} numbers; it needs {}", key, index, numbers.size(), count));
      return numbers.size() == count;
    };
    if (has(node.matrix, 16, "matrix")) return glm::make_mat4(node.matrix.data());
    glm::dmat4 transform(1);
    if (has(node.translation, 3, "translation"))
      transform = glm::translate(transform, glm::make_vec3(node.translation.data()));
    if (has(node.rotation, 4, "rotation")) {
      glm::dquat turn{};
      std::tie(turn.x, turn.y, turn.z, turn.w) =
          std::tuple(node.rotation[0], node.rotation[1], node.rotation[2], node.rotation[3]);
      transform *= glm::mat4_cast(glm::normalize(turn));
    }
    if (has(node.scale, 3, "scale")) transform = glm::scale(transform, glm::make_vec3(node.scale.data()));
    return transform;
  }

  /// Those of its default scene or its first. With no scene, all that are nobody's child.
  std::vector<int> roots() {
    if (!model_.scenes.empty()) {
      const tinygltf::Scene* scene = find(model_.scenes, std::max(model_.defaultScene, 0), "scene");
      return scene != nullptr ? scene->nodes : std::vector<int>();
    }
    std::vector<int> children;
    for (const tinygltf::Node& node : model_.nodes)
      children.insert(children.end(), node.children.begin(), node.children.end());
    std::ranges::sort(children);
    std::vector<int> all(model_.nodes.size());
    std::iota(all.begin(), all.end(), 0);
    std::erase_if(all, [&](int node) { return std::ranges::binary_search(children, node); });
    return all;
  }

  void add_nodes() {
    std::vector<std::pair<int, glm::dmat4>> pending;
    for (const int root : roots()) pending.emplace_back(root, glm::dmat4(1));
    std::vector<bool> is_met(model_.nodes.size());
    for (std::size_t next = 0; next < pending.size() && !error_; ++next) {
      const int index = pending[next].first;
      const tinygltf::Node* node = find(model_.nodes, index, "node");
      if (node == nullptr) return;
      if (is_met[static_cast<std::size_t>(index)])
        return fail(fmt::format("node {} has two parents, or is its own ancestor", index));
      is_met[static_cast<std::size_t>(index)] = true;
      const glm::dmat4 transform = pending[next].second * transform_of(*node, index);
      for (const int child : node->children) pending.emplace_back(child, transform);
      const tinygltf::Mesh* mesh = node->mesh >= 0 ? find(model_.meshes, node->mesh, "mesh") : nullptr;
      for (std::size_t i = 0; mesh != nullptr && i < mesh->primitives.size() && !error_; ++i) {
        if (++primitives_ > most_triangles) fail(too_many(), ErrorCode::LimitExceeded);
        add_primitive(mesh->primitives[i], transform, node->mesh);
      }
    }
  }

  const tinygltf::Model& model_;
  Level level_;
  std::size_t elements_ = 0;
  std::size_t primitives_ = 0;
  std::optional<Error> error_;
};

}  // namespace

Result<Level> level_of(const tinygltf::Model& model) { return SceneReader(model).read(); }

}  // namespace npc::bake

#endif
