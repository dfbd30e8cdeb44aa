// Containers whose links lie in their members, so that nothing allocates.
#pragma once

#include <cassert>
#include <utility>

namespace galley::runtime {

template <typename T>
struct Link {
  T* previous = nullptr;
  T* next = nullptr;
  bool is_linked = false;
};

/// A member is in at most one list for each of its links.
template <typename T, Link<T> T::*kLink>
class List {
 public:
  List() = default;
  List(const List&) = delete;
  List& operator=(const List&) = delete;

  bool IsEmpty() const { return first_ == nullptr; }
  T* First() const { return first_; }
  static T* Next(const T& member) { return (member.*kLink).next; }

  /// Does nothing if it is already in.
  void PushBack(T& member) {
    if ((member.*kLink).is_linked) return;
    member.*kLink = {last_, nullptr, true};
    (last_ != nullptr ? (last_->*kLink).next : first_) = &member;
    last_ = &member;
  }

  /// Does nothing if it is in no list. It must not be in another.
  void Remove(T& member) {
    const Link<T> link = std::exchange(member.*kLink, {});
    if (!link.is_linked) return;
    assert((link.previous != nullptr || first_ == &member) && (link.next != nullptr || last_ == &member));
    (link.previous != nullptr ? (link.previous->*kLink).next : first_) = link.next;
    (link.next != nullptr ? (link.next->*kLink).previous : last_) = link.previous;
  }

  /// Null if it is empty.
  T* PopFront() {
    T* member = first_;
    if (member != nullptr) Remove(*member);
    return member;
  }

  void TakeAll(List& other) {
    if (other.IsEmpty()) return;
    (other.first_->*kLink).previous = last_;
    (last_ != nullptr ? (last_->*kLink).next : first_) = std::exchange(other.first_, nullptr);
    last_ = std::exchange(other.last_, nullptr);
  }

  struct Iterator {
    T* member;
    T& operator*() const { return *member; }
    void operator++() { member = Next(*member); }
    friend bool operator==(Iterator, Iterator) = default;
  };
  Iterator begin() const { return {first_}; }
  Iterator end() const { return {nullptr}; }

 private:
  T* first_ = nullptr;
  T* last_ = nullptr;
};

}  // namespace galley::runtime
