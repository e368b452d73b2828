// Applies one operation to two weak_objects in every pair of states, and says what happened.
#include "objects.hpp"

#include <deque>

namespace oneapi = sycl::ext::oneapi;

// A state is the number of the object pointed at, or one of these.
constexpr int none = -1, expired = -2, stranger = -3, threw_invalid = -4, missing = -5,
              threw_another = -6;

template <typename Weak, typename = void> constexpr bool has_swap = false;
template <typename Weak>
constexpr bool has_swap<Weak, decltype(std::declval<Weak &>().swap(std::declval<Weak &>()))> = true;

template <typename T> struct Steps {
  using Weak = oneapi::weak_object<T>;
  std::vector<T> objects, doomed;

  int number(const T &object) const {
    for (size_t n = 0; n < objects.size(); ++n)
      if (same(objects[n], object)) return n;
    return stranger;
  }

  int state(const Weak &weak) const {
    std::optional<T> object = weak.try_lock();
    return object ? number(*object) : none;
  }

  // Builds it in place, so that a fault in copying or moving is not blamed on other operations.
  void point(std::deque<Weak> &weaks, int state) const {
    if (state == none) weaks.emplace_back();
    else weaks.emplace_back(state == expired ? doomed.at(0) : objects.at(state));
  }

  // An operation with a SYCL object as its operand takes the one that `l` or `r` numbers.
  int apply(const std::string &name, Weak &left, Weak &right, int l, int r) const {
    oneapi::owner_less<T> less;
    if (name == "construct()") return state(Weak());
    if (name == "construct(object)") return state(Weak(objects.at(r)));
    if (name == "construct(copy)") return state(Weak(right));
    if (name == "construct(move)") return state(Weak(std::move(right)));
    if (name == "assign(object)") return &(left = objects.at(r)) == &left;
    if (name == "assign(copy)") return &(left = right) == &left;
    if (name == "assign(move)") return &(left = std::move(right)) == &left;
    if (name == "reset") return left.reset(), 0;
    if (name == "swap") {
      if constexpr (has_swap<Weak>) return left.swap(right), 0;
      return missing;
    }
    if (name == "expired") return left.expired();
    if (name == "try_lock") return state(left);
    if (name == "lock") try {
        return number(left.lock());
      } catch (const sycl::exception &error) {
        return error.code() == sycl::errc::invalid ? threw_invalid : threw_another;
      }
    if (name == "weak<weak") return left.owner_before(right);
    if (name == "weak<object") return left.owner_before(objects.at(r));
    if (name == "object<weak") return objects.at(l).ext_oneapi_owner_before(right);
    if (name == "object<object") return objects.at(l).ext_oneapi_owner_before(objects.at(r));
    if (name == "less(weak,weak)") return less(left, right);
    if (name == "less(weak,object)") return less(left, objects.at(r));
    if (name == "less(object,weak)") return less(objects.at(l), right);
    if (name == "less(object,object)") return less(objects.at(l), objects.at(r));
    throw std::out_of_range("no such operation: " + name);
  }

  // A row for each pair of states: those two, whether each comes before the other, the result, the
  // two states afterwards, and whether both have expired once every object is gone.
  std::vector<int> run(const std::string &name, bool can_expire) {
    if (objects.empty()) return {};
    // A SYCL object, unlike a weak_object, always has a target.
    const int lowest = can_expire ? expired : none, count = objects.size() > 1 ? 2 : 1;
    auto says = [&](const char *part) { return name.find(part) != name.npos; };
    const bool left_object = says("object<") || says("object,");
    const bool right_object = says("<object") || says("object)");
    std::deque<Weak> weaks;
    std::vector<int> rows;
    for (int l = left_object ? 0 : lowest; l < count; ++l)
      for (int r = right_object ? 0 : lowest; r < count; ++r) {
        rows.insert(rows.end(), {l, r, 0, 0, 0, 0, 0, 0});
        for (int each : {l, r}) point(weaks, each);
      }
    doomed.clear();
    for (size_t n = 0; n < weaks.size(); n += 2) {
      int *row = &rows[4 * n];
      row[2] = weaks[n].owner_before(weaks[n + 1]);
      row[3] = weaks[n + 1].owner_before(weaks[n]);
      row[4] = apply(name, weaks[n], weaks[n + 1], row[0], row[1]);
      row[5] = state(weaks[n]);
      row[6] = state(weaks[n + 1]);
    }
    objects.clear();
    for (size_t n = 0; n < weaks.size(); n += 2)
      rows[4 * n + 7] = weaks[n].expired() && weaks[n + 1].expired();
    return rows;
  }
};
