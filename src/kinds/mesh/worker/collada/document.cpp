#include "kinds/mesh/worker/collada/document.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/classic/numbers.h"
#include "kinds/mesh/import/polygon_mesh.h"

namespace galley::mesh::collada {
namespace {

constexpr Omission kUnreadElements{Omission::Weight::kWarning, "these Collada elements are not read",
                                   "export the model as glTF or FBX, or with polygons and plain materials"};
constexpr Omission kUnreadExtras{Omission::Weight::kNote,
                                 "these additions of the exporting tool are not read",
                                 "if the model needs them, export it as glTF or FBX"};
constexpr Omission kSimulations{Omission::Weight::kNote, "physics and kinematics are not read",
                                "set them up in the game"};
constexpr Omission kBrokenLinks{Omission::Weight::kWarning,
                                "the model refers to these, which are not in its file, so they are left out",
                                "export the whole model again, as one file"};

constexpr auto kHarmlessElements = std::to_array<std::string_view>(
    {// Lights, cameras and render passes are no part of a mesh.
     "instance_camera", "instance_light", "evaluate_scene", "library_cameras", "library_lights",
     // These matter only through something that refers to them, and that is read or reported.
     "library_animation_clips", "library_animations", "library_controllers", "library_effects",
     "library_geometries", "library_images", "library_materials", "library_nodes", "library_visual_scenes",
     "library_physics_materials", "library_physics_scenes", "instance_physics_scene", "source", "newparam",
     "setparam", "image",
     // These are hints for a renderer or an editor.
     "annotate", "technique_hint", "format", "format_hint", "mipfilter", "mip_levels", "mipmap_generate",
     "mipmap_maxlevel", "mipmap_bias", "max_anisotropy", "wrap_p", "border_color", "renderable"});

constexpr auto kHarmlessExtras = std::to_array<std::string_view>(
    {// How an editor shows bones, helpers and time.
     "layer", "roll", "connect", "tip_x", "tip_y", "tip_z", "helper", "target", "start_time", "end_time",
     "frame_rate", "originalMayaNodeId", "dgnode_type",
     // How the tool's own renderer lights and blends.
     "cast_shadows", "receive_shadows", "primary_visibility", "secondary_visibility", "extended_shader",
     "blend_mode", "double_sided"});

bool IsOfSimulation(Element element) {
  constexpr std::array kWords = {"physics", "kinematics", "articulated", "force_fields", "library_joints"};
  const std::string_view name = element.name();
  return std::ranges::any_of(kWords,
                             [&](const char* word) { return name.find(word) != std::string_view::npos; });
}

/// Returns the element after `element` in the order of the file, and keeps `depth` in step.
Element NextElement(Element element, std::size_t& depth) {
  if (const Element child = element.first_child()) {
    ++depth;
    return child;
  }
  for (; depth > 1 && !element.next_sibling(); --depth) element = element.parent();
  return depth > 1 ? element.next_sibling() : Element();
}

}  // namespace

std::string_view TextOf(Element element) {
  return classic::Trimmed(element.child_value());
}

std::optional<float> ScalarOf(Element element) {
  const std::string text = AsciiLower(TextOf(element));
  if (text == "true" || text == "false") return text == "true" ? 1.0F : 0.0F;
  const std::optional<double> number = classic::ParseNumber(text);
  return number && FitsFloat(*number) ? std::optional(static_cast<float>(*number)) : std::nullopt;
}

std::string_view NameOf(Element element) {
  const std::string_view name = AttributeOf(element, "name");
  return name.empty() ? AttributeOf(element, "id") : name;
}

Status Document::Parse() {
  const ByteSpan source = context_.Source();
  const pugi::xml_parse_result parsed = xml_.load_buffer(source.data(), source.size());
  if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();  // The worker names the limit.
  is_utf8_ = parsed.encoding == pugi::encoding_utf8;
  if (!IsCalled(Root(), "COLLADA")) return Invalid("this is not a Collada file", "export the model again");
  if (!parsed && is_utf8_ && AsText(source).rfind("</COLLADA") == std::string_view::npos)
    return Invalid("the Collada file is cut short", "export the model again");
  if (!parsed) return DamagedAt(parsed.offset, AsciiLower(parsed.description()));
  Use(Root());
  for (const Element contributor : Root().child("asset").children("contributor")) {
    if (tool_.empty()) tool_ = TextOf(contributor.child("authoring_tool"));
  }
  return Index();
}

Status Document::Index() {
  std::size_t deepest = 0;
  std::size_t depth = 1;
  for (Element element = Root(); element; element = NextElement(element, depth)) {
    if (element.type() != pugi::node_element) continue;
    deepest = std::max(deepest, depth);
    if (const std::string_view id = AttributeOf(element, "id"); !id.empty()) by_id_[id].push_back(element);
    if (element.attribute("count").as_ullong() > context_.Source().size())
      return Damaged(element, "a count is more than the file could hold");
  }
  return context_.CheckLimit(Limit::kNesting, deepest);
}

Element Document::Use(Element element) {
  if (element && used_.insert(element.internal_object()).second) used_in_order_.push_back(element);
  return element;
}

std::vector<Element> Document::Children(Element parent, const char* name) {
  std::vector<Element> children;
  for (const Element child : parent.children(name)) children.push_back(Use(child));
  return children;
}

std::vector<Element> Document::Extras(Element parent, const char* name) {
  std::vector<Element> found;
  for (const Element extra : parent.children("extra")) {
    for (const Element technique : extra.children("technique"))
      std::ranges::copy(Children(technique, name), std::back_inserter(found));
  }
  return found;
}

Element Document::Extra(Element parent, const char* name) {
  const std::vector<Element> found = Extras(parent, name);
  return found.empty() ? Element() : found.front();
}

Element Document::Peek(std::string_view id, std::string_view kind) const {
  if (id.starts_with('#')) id.remove_prefix(1);
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return {};
  const auto of_kind =
      std::ranges::find_if(found->second, [&](Element each) { return IsCalled(each, kind); });
  return of_kind != found->second.end() ? *of_kind : found->second.front();
}

Element Document::Follow(std::string_view id, std::string_view kind) {
  const Element found = Peek(id, kind);
  if (IsCalled(found, kind)) return Use(found);
  model_.Report(kBrokenLinks, fmt::format("{} {}", kind, classic::Excerpt(id)));
  return {};
}

Error Document::Damaged(Element where, std::string_view cause) const {
  return DamagedAt(where.offset_debug(), cause);
}

Error Document::DamagedAt(std::ptrdiff_t offset, std::string_view cause) const {
  Error error = Invalid("the Collada file is damaged: " + ValidUtf8(cause), "export the model again");
  if (is_utf8_ && offset >= 0) {
    const std::string_view before = AsText(context_.Source()).substr(0, static_cast<std::size_t>(offset));
    error.line = static_cast<std::uint32_t>(1 + std::ranges::count(before, '\n'));
  }
  return error;
}

Result<std::vector<double>> Document::Numbers(Element element) const {
  std::vector<double> numbers;
  // A comment cuts an element's text into pieces.
  for (const Element piece : element.children()) {
    std::string_view text = classic::Trimmed(piece.value());
    while (!text.empty()) {
      if (!classic::TakeNumber(text, numbers.emplace_back()))
        return Damaged(element, fmt::format("<{}> has \"{}\", which is not a number", element.name(),
                                            classic::Excerpt(classic::TakeWord(text))));
    }
  }
  return numbers;
}

Result<std::vector<std::uint32_t>> Document::Indices(Element element) const {
  GALLEY_ASSIGN(const std::vector<double> numbers, Numbers(element));
  std::vector<std::uint32_t> indices;
  indices.reserve(numbers.size());
  for (const double number : numbers) {
    if (!(number >= -1 && number <= kNoValue))
      return Damaged(element, fmt::format("<{}> has {}, which is not an index", element.name(), number));
    indices.push_back(number < 0 ? kNoValue : static_cast<std::uint32_t>(number));
  }
  return indices;
}

bool Document::IsHarmless(Element element, bool is_in_extra) const {
  const std::string_view name = element.name();
  if (is_in_extra) {
    // A tool writes every option that it has, and one that is off is zero or empty.
    return std::ranges::count(kHarmlessExtras, name) > 0 || ScalarOf(element) == 0.0F ||
           !element.first_child() || (name.ends_with("_infinity") && TextOf(element) == "CONSTANT");
  }
  if (name == "asset") {
    // Only the file's own unit and up axis are applied, though any element may state others.
    const Element own = Root().child("asset");
    const Element unit = element.child("unit");
    const Element up = element.child("up_axis");
    return (!unit || AttributeOf(unit, "meter") == AttributeOf(own.child("unit"), "meter")) &&
           (!up || TextOf(up) == TextOf(own.child("up_axis")));
  }
  return std::ranges::count(kHarmlessElements, name) > 0 ||
         (!element.first_child() && !element.first_attribute());
}

/// `owner` is the nearest element that is not an `extra` or one of its techniques.
void Document::ReportChildren(Element parent, Element owner, bool is_in_extra) {
  for (const Element child : parent.children()) {
    if (child.type() != pugi::node_element || used_.contains(child.internal_object())) continue;
    const bool is_technique = IsCalled(child, "technique");
    if (parent == owner ? IsCalled(child, "extra") || is_technique
                        : is_technique && IsCalled(parent, "extra")) {
      ReportChildren(child, owner, true);
    } else if (!IsHarmless(child, is_in_extra)) {
      const Omission& cause = is_in_extra             ? kUnreadExtras
                              : IsOfSimulation(child) ? kSimulations
                                                      : kUnreadElements;
      model_.Report(cause, classic::Excerpt(fmt::format("{}/{}", owner.name(), child.name())));
    }
  }
}

void Document::ReportUnused() {
  for (const Element element : used_in_order_) {
    if (!wholly_used_.contains(element.internal_object())) ReportChildren(element, element, false);
  }
}

}  // namespace galley::mesh::collada
