// Storage of a size fixed at set-up, from the game's allocator. Pages that are never used are never touched.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <memory>
#include <new>

#include "galley/asset_handle.h"

namespace galley::runtime {

/// Uninitialised storage for a fixed number of `T`. Its count is zero if the allocator refused.
template <typename T>
class RawArray {
 public:
  RawArray(Allocator& allocator, std::size_t count)
      : allocator_(allocator),
        data_(static_cast<T*>(allocator.Allocate(count * kSize))),
        count_(data_ != nullptr ? count : 0) {}
  RawArray(const RawArray&) = delete;
  RawArray& operator=(const RawArray&) = delete;
  ~RawArray() {
    if (data_ != nullptr) allocator_.Free(data_, count_ * kSize);
  }

  T* Data() const { return data_; }
  std::size_t Count() const { return count_; }
  T& operator[](std::size_t index) const {
    assert(index < count_);
    return data_[index];
  }

 private:
  static constexpr std::size_t kSize = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer.

  Allocator& allocator_;
  T* data_;
  std::size_t count_;
};

/// Records that never move, each known by an index and a generation.
template <typename T>
class Table {
 public:
  Table(Allocator& allocator, std::size_t capacity)
      : records_(allocator, capacity), cells_(allocator, capacity) {}
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table() {
    for (std::uint32_t index = 0; index < reach_; ++index) {
      if (T* record = At(index)) std::destroy_at(record);
    }
  }

  std::uint32_t Count() const { return count_; }
  std::size_t Capacity() const { return std::min(records_.Count(), cells_.Count()); }
  std::size_t Spare() const { return Capacity() - count_; }

  /// Returns a number that is above every index in use.
  std::uint32_t Reach() const { return reach_; }

  /// Null if the table is full.
  T* Add() {
    if (Spare() == 0) return nullptr;
    if (first_free_ == reach_) {
      cells_[reach_] = {0, reach_ + 1};
      ++reach_;
    }
    const std::uint32_t index = std::exchange(first_free_, cells_[first_free_].next_free);
    ++cells_[index].generation;
    ++count_;
    return new (&records_[index]) T;
  }

  void Remove(T& record) {
    const std::uint32_t index = IndexOf(record);
    assert(At(index) == &record);
    std::destroy_at(&record);
    cells_[index] = {cells_[index].generation + 1, std::exchange(first_free_, index)};
    --count_;
  }

  /// Null for a cell that is free.
  T* At(std::uint32_t index) const {
    assert(index < reach_);
    return cells_[index].generation % 2 == 1 ? &records_[index] : nullptr;
  }

  WeakHandle HandleOf(const T& record) const { return {IndexOf(record), cells_[IndexOf(record)].generation}; }
  T* Find(WeakHandle handle) const {
    return handle.index < reach_ && cells_[handle.index].generation == handle.generation ? At(handle.index)
                                                                                         : nullptr;
  }

 private:
  struct Cell {
    std::uint32_t generation;  ///< Odd while it is in use.
    std::uint32_t next_free;
  };

  std::uint32_t IndexOf(const T& record) const {
    return static_cast<std::uint32_t>(&record - records_.Data());
  }

  RawArray<T> records_;
  RawArray<Cell> cells_;
  std::uint32_t reach_ = 0;
  std::uint32_t first_free_ = 0;
  std::uint32_t count_ = 0;
};

/// Finds records by a hash. They chain through `kNext`.
template <typename T, T* T::*kNext>
class HashIndex {
 public:
  HashIndex(Allocator& allocator, std::size_t capacity) : buckets_(allocator, std::bit_ceil(capacity)) {
    std::fill_n(buckets_.Data(), buckets_.Count(), nullptr);
  }

  void Add(std::uint64_t hash, T& record) { record.*kNext = std::exchange(BucketOf(hash), &record); }

  void Remove(std::uint64_t hash, T& record) {
    T** place = &BucketOf(hash);
    while (*place != &record) place = &((*place)->*kNext);
    *place = record.*kNext;
  }

  T* Find(std::uint64_t hash, const auto& matches) const {
    T* record = BucketOf(hash);
    while (record != nullptr && !matches(*record)) record = record->*kNext;
    return record;
  }

 private:
  T*& BucketOf(std::uint64_t hash) const {
    return buckets_[(hash * 0x9e3779b97f4a7c15U >> 32U) & (buckets_.Count() - 1)];
  }

  RawArray<T*> buckets_;
};

}  // namespace galley::runtime
