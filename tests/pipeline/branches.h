// Two people who work on one project in version control, for the test of random histories.
#pragma once

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "pipeline/config/sidecar.h"
#include "pipeline/toy_project.h"

namespace galley::test {

/// One person's checkout. Each paint has content that no other has, and each toy that refers to a paint by id
/// is named after the content that it means.
class Branch {
 public:
  Branch(std::string name, const Files& base, std::mt19937& dice)
      : project(base), name_(std::move(name)), dice_(dice) {
    project.Cook();
  }

  void Work() {
    const Names paints = Paints();
    const std::string some = paints.empty() ? "" : paints[Pick(static_cast<unsigned>(paints.size()))];
    switch (some.empty() ? 0 : Pick(6)) {
      case 0:
      case 1:
        Add("art/new" + std::to_string(Pick(2)) + ".paint", Unique());
        break;
      case 2:
        Refer(some);
        break;
      case 3:
        project.Remove(some);
        project.Remove(some + ".meta");
        break;
      case 4:
        CopyAndEdit(some);
        break;
      default:
        Rename(some);
    }
  }

  /// Adds a file that the other branch adds too, and then makes something of its own from it.
  void StartFromTemplate(const std::string& content) {
    Add("art/template.paint", content);
    const std::string path = Rename("art/template.paint");
    project.Write(path, Unique());
    if (Pick(3) > 0) Refer(path);
  }

  /// Cooks. Where galley reports a clash of ids, settles it as its message says to, and cooks again.
  /// `newcomer` is the source that gets the new id, if it is known which of the two came second.
  void CookAndSettle(const std::string& newcomer = "") {
    while (project.Cook().counts.failed > 0) {
      ASSERT_NO_FATAL_FAILURE(ExpectRightReferences());
      const Files files = project.Tree();
      std::set<AssetId> ids;
      const auto twin = std::ranges::find_if(files, [&](const auto& file) {
        return file.first.ends_with(".paint.meta") &&
               !ids.insert(ParseSidecar(file.second).id.value()).second;
      });
      ASSERT_NE(twin, files.end()) << testing::PrintToString(project.Cook().diagnostics);
      const std::string path =
          newcomer.empty() ? SourceOfSidecar(VirtualPath::Trusted(twin->first)).Text() : newcomer;
      project.NewId(path);
      for (const auto& [user, text] : files) {
        if (user.ends_with(".toy") && MeantBy(user) == files.at(path)) project.Write(user, ReferenceTo(path));
      }
    }
    ExpectRightReferences();
  }

  /// If both branches renamed a paint, the merge has it twice. This deletes the one that nothing refers to,
  /// so that each paint's content is its own again.
  void DeleteUnusedTwins() {
    std::multiset<std::string> texts;
    for (const auto& [path, text] : project.Tree()) texts.insert(text);
    for (const std::string& paint : Paints()) {
      if (texts.count(project.Read(paint)) == 1 || texts.contains(ReferenceTo(paint))) continue;
      texts.erase(texts.find(project.Read(paint)));
      project.Remove(paint);
      project.Remove(paint + ".meta");
    }
  }

  ToyProject project;

 private:
  unsigned Pick(unsigned count) { return static_cast<unsigned>(dice_() % count); }

  static std::string MeantBy(const std::string& user) { return user.substr(5, user.find('/', 5) - 5); }

  /// A reference may lead nowhere, if its paint was deleted, but never to another paint.
  void ExpectRightReferences() const {
    const auto published = project.Published();
    const Files files = project.Tree();
    for (const auto& [name, asset] : published) {
      if (!name.ends_with(".toy")) continue;
      ASSERT_EQ(asset.dependencies.size(), 1U) << name;
      const auto is_meant = [&, meant = MeantBy(name)](const auto& file) { return file.second == meant; };
      const bool may_be_gone = std::ranges::none_of(files, is_meant);
      if (may_be_gone && asset.dependencies[0] == "builtin:primer") continue;
      ASSERT_THAT(published.at(asset.dependencies[0]).bytes, testing::StartsWith(MeantBy(name) + '+'))
          << name;
    }
  }

  std::string Unique() { return name_ + '-' + std::to_string(++count_); }

  Names Paints() const {
    Names paints;
    for (const auto& [path, text] : project.Tree()) {
      if (path.ends_with(".paint")) paints.push_back(path);
    }
    return paints;
  }

  /// Whatever was at the path is deleted first, with no cook in between.
  void Add(const std::string& path, const std::string& content) {
    project.Remove(path + ".meta");
    project.Write(path, content);
    CookAndSettle();
  }

  std::string Rename(const std::string& path) {
    std::string to = "art/" + Unique() + ".paint";
    project.Move(path, to);
    project.Move(path + ".meta", to + ".meta");
    return to;
  }

  void CopyAndEdit(const std::string& path) {
    const std::string copy = "art/" + Unique() + ".paint";
    CookAndSettle();
    project.Write(copy, Unique());
    project.Write(copy + ".meta", project.Read(path + ".meta"));
    CookAndSettle(copy);
  }

  std::string ReferenceTo(const std::string& paint) const {
    return "paint asset:" + ParseSidecar(project.Read(paint + ".meta")).id.value().ToString() + " red";
  }

  void Refer(const std::string& paint) {
    project.Write("uses/" + project.Read(paint) + '/' + Unique() + ".toy", ReferenceTo(paint));
  }

  std::string name_;
  std::mt19937& dice_;
  unsigned count_ = 0;
};

/// Takes into `ours` what `theirs` has changed since `base`, as git does. Where both have changed a source or
/// its sidecar, ours stays.
inline void Merge(const Files& base, const ToyProject& theirs, const ToyProject& ours) {
  const Files their_files = theirs.Tree();
  const Files our_files = ours.Tree();
  const auto version_in = [](const Files& files, const std::string& source) {
    const auto text = [&](const std::string& path) { return files.contains(path) ? files.at(path) : ""; };
    return std::array{text(source), text(source + ".meta")};
  };
  for (const Files* files : {&base, &their_files}) {
    for (const auto& [path, text] : *files) {
      const std::string source = SourceOfSidecar(VirtualPath::Trusted(path)).Text();
      if (version_in(our_files, source) != version_in(base, source)) continue;
      their_files.contains(path) ? ours.Write(path, their_files.at(path)) : ours.Remove(path);
    }
  }
}

}  // namespace galley::test
