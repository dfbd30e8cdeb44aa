// The index, as the page's lists show it.
#pragma once

#include "dashboard/asset_index.h"
#include "reports/diagnostics.h"

namespace galley::dashboard {

/// One tile of the grid, or one link in a list.
reports::Json DescribeTile(const AssetIndex& index, const IndexedAsset& asset);

/// `failed` and `warned`: each a `count`, and the first `sources` with their diagnostics.
reports::Json ListProblems(const AssetIndex& index);

/// The sources whose last jobs took longest, and the time that all took.
reports::Json ListSlowest(const AssetIndex& index);

/// Other sources' assets that refer to any asset of `asset`'s source, if it is the main one. Otherwise all
/// that refer to it.
std::vector<const IndexedAsset*> FindUsers(const AssetIndex& index, const IndexedAsset& asset);

struct SearchTerms {
  enum class Order : std::uint8_t { kName, kSize, kRecent };

  std::string text;
  std::string kind;  ///< Empty for any.
  Order order = Order::kName;

  friend bool operator==(const SearchTerms&, const SearchTerms&) = default;
};

/// Keeps its last matches, so that scrolling through them does not search again.
class AssetSearch {
 public:
  explicit AssetSearch(const AssetIndex& index) : index_(index) {}

  /// `total`; `kinds`, with how many of each match the text; and one page of `assets`.
  reports::Json Page(const SearchTerms& terms, std::size_t offset);

 private:
  void Run();

  const AssetIndex& index_;
  SearchTerms terms_;
  std::optional<std::uint64_t> revision_;
  std::vector<const IndexedAsset*> matches_;
  std::map<std::string, std::size_t> kinds_;
};

/// Returns the colour and icon of each kind that a module describes.
reports::Json DescribeLooks(const StepTable& steps);

}  // namespace galley::dashboard
