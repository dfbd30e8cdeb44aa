#include "pipeline/graph/edges.h"

#include <algorithm>

#include "pipeline/files/path_resolver.h"
#include "pipeline/files/spelling.h"

namespace galley {
namespace {

/// The source that a reference to an id leads to. Adds the topics that tell when that may have changed.
std::optional<VirtualPath> FollowId(Project& project, AssetId id, std::vector<Topic>& topics) {
  topics.push_back(IdTopic(id));
  // A source that goes away and comes back is announced by its own id.
  topics.push_back(IdTopic(project.sub_assets.SourceOf(project.registry, id)));
  const SourceEntry* owner = project.sub_assets.FindOwner(project.registry, id);
  if (owner == nullptr) return std::nullopt;
  topics.push_back(ReferenceTopic(owner->path->Text()));
  return *owner->path;
}

/// Returns the file that a written path leads to. Adds the topics that tell when it may lead elsewhere, and
/// `topic_of` the file itself.
std::optional<VirtualPath> FollowPath(const FileTable& files, const VirtualPath& source,
                                      std::string_view written, PathSearch search,
                                      Topic (*topic_of)(std::string_view), std::vector<Topic>& topics) {
  Result<ResolvedPath> file = ResolvePath(files, source, written, search);
  if (!file || !file->is_exact) {
    topics.push_back(NamesakeTopic(Composed(written)));
    if (search == PathSearch::kNearby) topics.push_back(kModelsTopic);
  }
  // A picture that takes another's place comes with a note.
  if (!file || file->warning) {
    for (const std::string& other : OtherPicturePaths(files, source, written, search))
      topics.push_back(NamesakeTopic(Composed(other)));
  }
  if (!file) return std::nullopt;
  topics.push_back(topic_of(file->path.Text()));
  return std::move(file->path);
}

}  // namespace

Edges EdgesOf(Project& project, const SourceEntry& entry, const SourceRecord& record) {
  project.AssertLocked();
  Edges edges;
  if (!entry.choices.empty()) {
    const SidecarChoices choices = entry.Choices();
    if (!choices.name.empty()) edges.topics.push_back(NameTopic(choices.name));
    for (const std::string& alias : choices.aliases) edges.topics.push_back(NameTopic(alias));
  }
  if (entry.HasClashingClaim()) edges.topics.push_back(ClaimTopic(entry.claimed));
  if (!record.content.IsZero() && record.import_job.key.IsZero()) edges.topics.push_back(kUnreadTopic);
  for (const RecordedRead& read : record.reads) {
    if (read.is_glob) {
      edges.topics.push_back(kListingTopic);
    } else {
      FollowPath(project.files, *entry.path, read.path, read.search, InputTopic, edges.topics);
    }
  }
  for (const AssetDraft& draft : record.import.assets) {
    for (const Reference& reference : draft.references) {
      if (reference.NamesOwnSource()) continue;
      const std::optional<VirtualPath> target =
          reference.id.IsNil() ? FollowPath(project.files, *entry.path, reference.path, reference.search,
                                            ReferenceTopic, edges.topics)
                               : FollowId(project, reference.id, edges.topics);
      if (!target) continue;
      edges.targets.push_back(*target);
      if (reference.passes_requests)
        edges.passes.emplace_back(*target, Request{reference.kind, reference.name, {}, reference.id});
      if (!reference.request.values.empty())
        edges.requests.emplace_back(*target,
                                    Request{reference.kind, reference.name, reference.request, reference.id});
    }
  }
  for (const ProductRead& read : record.product_reads) edges.topics.push_back(ProductTopic(read.id));
  std::sort(edges.targets.begin(), edges.targets.end());
  edges.targets.erase(std::unique(edges.targets.begin(), edges.targets.end()), edges.targets.end());
  return edges;
}

bool RefersToUnknownId(Project& project, const ImportResult& import) {
  project.AssertLocked();
  return std::ranges::any_of(import.assets, [&](const AssetDraft& draft) {
    return std::ranges::any_of(draft.references, [&](const Reference& reference) {
      return !reference.id.IsNil() && project.sub_assets.FindOwner(project.registry, reference.id) == nullptr;
    });
  });
}

std::vector<VirtualPath> FilesNamedBy(const FileTable& files, const VirtualPath& source,
                                      const SourceRecord& record) {
  std::vector<VirtualPath> named;
  const auto add = [&](const std::string& written, PathSearch search) {
    if (const Result<ResolvedPath> found = ResolvePath(files, source, written, search))
      return named.push_back(found->path);
    const std::string bare_name = written.substr(written.find_last_of("/\\") + 1);
    for (const std::string& relative : {written, search == PathSearch::kNearby ? bare_name : written}) {
      const std::optional<VirtualPath> path = StartOfSearch(source, search).Resolve(relative);
      if (path && !source.IsWithin(*path)) named.push_back(*path);
    }
  };
  for (const RecordedRead& read : record.reads) {
    if (!read.is_glob) add(read.path, read.search);
  }
  for (const AssetDraft& draft : record.import.assets) {
    for (const Reference& reference : draft.references) {
      if (!reference.path.empty()) add(reference.path, reference.search);
    }
  }
  return named;
}

}  // namespace galley
