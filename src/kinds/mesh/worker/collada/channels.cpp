#include "kinds/mesh/worker/collada/channels.h"

#include <fmt/core.h>

#include <charconv>
#include <deque>

#include "base/try.h"
#include "kinds/mesh/classic/lines.h"

namespace galley::mesh::collada {
namespace {

constexpr Omission kUnreadChannels{Omission::Weight::kWarning,
                                   "only nodes' transforms and morph weights are animated, and not these",
                                   "animate such things in the game"};

/// Returns the nearest descendant that has a sid.
Element FindSid(Element scope, std::string_view sid) {
  for (std::deque<Element> pending = {scope}; !pending.empty(); pending.pop_front()) {
    for (const Element child : pending.front().children()) {
      if (AttributeOf(child, "sid") == sid) return child;
      pending.push_back(child);
    }
  }
  return {};
}

/// Takes a path such as "arm/rotateX", which is an id and then any sids.
Element FindTarget(Document& document, std::string_view path) {
  std::size_t slash = path.find('/');
  Element element = document.Peek(path.substr(0, slash), "node");
  while (slash != std::string_view::npos) {
    path.remove_prefix(slash + 1);
    slash = path.find('/');
    element = FindSid(element, path.substr(0, slash));
  }
  return element;
}

/// Returns the number that a selector such as ".X", "(2)" or "(3)(0)" picks. Exporters give a matrix's column
/// first.
std::optional<std::size_t> SelectedNumber(std::string_view selector) {
  constexpr std::array<std::string_view, 4> kMembers = {".X", ".Y", ".Z", ".ANGLE"};
  for (std::size_t i = 0; i < kMembers.size(); ++i) {
    if (selector == kMembers[i]) return i;
  }
  std::size_t index = 0;
  for (std::size_t stride = 1; !selector.empty(); stride *= 4) {
    std::uint16_t number = 0;
    const std::size_t close = selector.find(')');
    if (!selector.starts_with('(') || close == std::string_view::npos || stride > 4 ||
        std::from_chars(selector.data() + 1, selector.data() + close, number).ec != std::errc())
      return std::nullopt;
    index += number * stride;
    selector.remove_prefix(close + 1);
  }
  return index;
}

bool IsOfCameraOrLight(Document& document, std::string_view address) {
  const Element owner = document.Peek(address.substr(0, address.find('/')));
  return IsCalled(owner, "camera") || IsCalled(owner, "light");
}

class ChannelReader {
 public:
  ChannelReader(Document& document, const Scene& scene) : document_(document), scene_(scene) {}

  Result<std::vector<Channel>> Read() && {
    std::vector<Element> pending;
    for (const Element library : document_.Children(document_.Root(), "library_animations"))
      pending.push_back(library);
    for (std::size_t i = 0; i < pending.size(); ++i) {
      const Element animation = pending[i];
      std::ranges::copy(document_.Children(animation, "animation"), std::back_inserter(pending));
      for (const Element sampler : animation.children("sampler")) document_.UseWhole(sampler);
      for (const Element channel : document_.Children(animation, "channel")) GALLEY_TRY(Add(channel));
    }
    return std::move(channels_);
  }

 private:
  Status Add(Element element) {
    const std::string_view address = AttributeOf(element, "target");
    // An id may have dots in it, so a selector can only start after the last slash.
    const std::size_t slash = address.rfind('/');
    std::size_t selector =
        slash == std::string_view::npos ? address.find('(') : address.find_first_of(".(", slash);
    selector = std::min(selector, address.size());
    const Element target = FindTarget(document_, address.substr(0, selector));
    const std::optional<std::size_t> first = SelectedNumber(address.substr(selector));
    const Element source = IsCalled(target, "float_array") ? target.parent() : target;
    if (first && IsCalled(source, "source") && IsCalled(source.parent(), "morph"))
      return AddCurve({element, source, std::nullopt, *first}, std::numeric_limits<std::size_t>::max());

    const auto nodes = scene_.nodes_of_element.find(target.parent());
    if (nodes == scene_.nodes_of_element.end() && IsCalled(target.parent(), "node")) return {};
    if (first && nodes != scene_.nodes_of_element.end()) {
      const std::vector<TransformStep>& steps = scene_.nodes[nodes->second.front()].steps;
      for (std::size_t step = 0; step < steps.size(); ++step) {
        if (steps[step].element == target)
          return AddCurve({element, target.parent(), step, *first}, steps[step].numbers.size());
      }
    }
    if (IsOfCameraOrLight(document_, address)) return {};
    GALLEY_ASSIGN(const Curve curve, CurveOf(element));
    // Exporters key every property of a node, though most never change.
    if (!curve.IsConstant()) document_.Model().Report(kUnreadChannels, classic::Excerpt(address));
    return {};
  }

  Result<Curve> CurveOf(Element channel) {
    const Element sampler = document_.Follow(AttributeOf(channel, "source"), "sampler");
    return sampler ? Curve::Read(document_, sampler) : Curve();
  }

  /// `size` counts the numbers that the target has.
  Status AddCurve(Channel channel, std::size_t size) {
    GALLEY_ASSIGN(channel.curve, CurveOf(channel.element));
    if (channel.curve.IsEmpty()) return {};
    const std::string_view address = AttributeOf(channel.element, "target");
    if (channel.first + channel.curve.Width() > size)
      return document_.Damaged(
          channel.element,
          fmt::format("the keys of \"{}\" have more numbers than it has", classic::Excerpt(address)));
    if (address.ends_with(".ANGLE") && document_.IsWrittenBy("Blender")) channel.curve.MendHandlesOfAngle();
    channels_.push_back(std::move(channel));
    return {};
  }

  Document& document_;
  const Scene& scene_;
  std::vector<Channel> channels_;
};

}  // namespace

Result<std::vector<Channel>> ReadChannels(Document& document, const Scene& scene) {
  return ChannelReader(document, scene).Read();
}

}  // namespace galley::mesh::collada
