// Runs the checks that follow from a spec's clauses, and says whether they hold.
#pragma once

#include "syclspec_trial.h"

#include <sstream>

namespace syclspec_cts {

using word = std::uint64_t;
// It gives a line for each round: empty, or how the call threw.
using program = std::string (*)(sycl::queue &, bool specified, word *log, unsigned char *memory);

struct check {
  unsigned rounds, items; // work-items in a round; 0 on the host
  std::size_t bytes;      // of memory in a round
  program run;
};

// The checks of one clause. It has failed if there is a `failure`, and is skipped unless one `held`.
class verdict {
public:
  std::string failure;
  bool held = false;

  explicit verdict(sycl::queue queue) : q(queue) {}

  // `code` may be "any". Unless the arguments are `certain` to be valid, another errc is no fault.
  void throws(const check &c, const std::string &code, bool certain, const char *situation) {
    for (const call &each : observe(c, false).calls) {
      if (!each.made || each.ended("tolerated")) continue;
      bool threw = each.ended("errc") || each.ended("other");
      if (each.ended(code == "any" ? "errc" : "errc " + code)) held = true;
      else if (!threw || certain) fail(each, "It must throw " + code + " if " + situation);
    }
  }

  // `stated` are the errc values that its clause names.
  void returns(const check &c, std::vector<std::string> stated, bool certain) {
    for (const call &each : observe(c, false).calls) {
      if (!each.made || each.ended("tolerated")) continue;
      bool is_fault = certain && !each.ended("errc invalid") &&
                      !each.ended("errc feature_not_supported") &&
                      !each.ended("errc kernel_not_supported");
      for (auto &code : stated) is_fault |= each.ended(code == "any" ? "errc" : "errc " + code);
      if (each.ending.empty()) held = true;
      else if (is_fault) fail(each, "A valid call must not throw");
    }
  }

  void is_bounded(const check &c, const char *bound) {
    for (const call &each : observe(c, false).calls)
      for (const note &n : each.notes)
        if (n.kind == 'k' && n.bits) held = true;
        else if (n.kind == 'k') fail(each, std::string("The spec demands that ") + bound);
  }

  // The spec's code runs before and after the call, since it may never give the same twice.
  void agrees(const check &c, bool in_effects, bool only_in_identity, const char *code) {
    observation first = observe(c, true), actual = observe(c, false), again = observe(c, true);
    if (first.memory != again.memory) return;
    for (std::size_t k = 0; k < first.calls.size(); ++k) {
      const call &wanted = first.calls[k], &got = actual.calls[k];
      if (!wanted.made || !got.made || !wanted.ending.empty()) continue;
      if (wanted.notes != again.calls[k].notes) return;
      bool same = got.ending.empty() && (only_in_identity || got.notes.size() == wanted.notes.size());
      for (std::size_t n = 0; same && n < wanted.notes.size(); ++n) {
        const note &ours = wanted.notes[n];
        if (ours.kind == 'm' && in_effects && !got.item) {
          std::size_t start = got.round * c.bytes + ours.label * syclspec_trial::block;
          same = same_block(char(ours.bits), &first.memory[start], &actual.memory[start]);
        } else if (ours.label >= syclspec_trial::returned && (ours.kind == 'r' || !only_in_identity)) {
          same = n < got.notes.size() && ours.is_near(got.notes[n]);
          held = true;
        }
      }
      if (!same) fail(got, std::string("It must do the same as `") + code + "`");
    }
    held |= in_effects && first.memory != initial_memory(c);
  }

private:
  // A formula in a spec says what is computed, and not how exactly.
  static bool near(double a, double b, char kind) {
    double room = std::ldexp(1.0, kind == 'd' ? -40 : kind == 'f' ? -9 : -6);
    double scale = std::max({std::fabs(a), std::fabs(b), 1.0});
    return a == b || (a != a && b != b) || std::fabs(a - b) <= room * scale;
  }
  static double number_at(const void *place, char kind) {
    double wide;
    float narrow;
    if (kind == 'd') return std::memcpy(&wide, place, sizeof wide), wide;
    return std::memcpy(&narrow, place, sizeof narrow), narrow;
  }
  static bool same_block(char kind, const unsigned char *a, const unsigned char *b) {
    if (kind == 'u') return std::equal(a, a + syclspec_trial::block, b);
    for (std::size_t k = 0; k < syclspec_trial::block; k += kind == 'd' ? 8 : 4)
      if (!near(number_at(a + k, kind), number_at(b + k, kind), kind)) return false;
    return true;
  }

  struct note {
    char kind;
    unsigned label;
    word bits;
    bool operator==(const note &o) const { return kind == o.kind && label == o.label && bits == o.bits; }
    bool is_near(const note &o) const {
      bool is_float = kind == o.kind && (kind == 'd' || kind == 'f' || kind == 'h');
      return is_float ? near(number_at(&bits, kind), number_at(&o.bits, kind), kind) : *this == o;
    }
  };
  struct call {
    unsigned round, item;
    std::string ending;
    std::vector<note> notes = {};
    bool made = false;
    bool ended(const std::string &how) const { return ending.rfind(how + " ", 0) == 0; }
  };
  struct observation {
    std::vector<call> calls;
    std::vector<unsigned char> memory;
  };

  static std::vector<unsigned char> initial_memory(const check &c) {
    std::vector<unsigned char> memory(c.rounds * c.bytes);
    for (std::size_t k = 0; k < memory.size(); ++k) memory[k] = 0x3c + (k * 2654435761u >> 16) % 6;
    return memory;
  }

  observation observe(const check &c, bool specified) {
    unsigned items = std::max(c.items, 1u), room = 2 * syclspec_trial::notes;
    std::vector<word> log(c.rounds * items * room);
    observation seen{{}, initial_memory(c)};
    std::istringstream lines;
    if (c.items) in_kernel(c, specified, log, seen.memory);
    else lines.str(c.run(q, specified, log.data(), seen.memory.data()));
    for (unsigned round = 0; round < c.rounds; ++round) {
      std::string ending;
      std::getline(lines, ending);
      for (unsigned item = 0; item < items; ++item) {
        call &each = seen.calls.emplace_back(call{round, item, ending});
        const word *at = &log[(round * items + item) * room];
        for (unsigned n = 0; n < room && at[n]; n += 2) {
          each.notes.push_back({char(at[n]), unsigned(at[n] >> 8), at[n + 1]});
          each.made |= char(at[n]) == 'c';
        }
      }
    }
    return seen;
  }

  void in_kernel(const check &c, bool specified, std::vector<word> &log,
                 std::vector<unsigned char> &memory) {
    auto release = [&](void *block) { sycl::free(block, q); };
    std::shared_ptr<word> their_log(sycl::malloc_device<word>(log.size(), q), release);
    std::shared_ptr<unsigned char> their_memory(
        sycl::aligned_alloc_device<unsigned char>(64, memory.size() + 64, q), release);
    if (!their_log || !their_memory) return;
    q.copy(log.data(), their_log.get(), log.size()).wait();
    if (c.bytes) q.copy(memory.data(), their_memory.get(), memory.size()).wait();
    c.run(q, specified, their_log.get(), their_memory.get());
    q.wait_and_throw();
    q.copy(their_log.get(), log.data(), log.size()).wait();
    if (c.bytes) q.copy(their_memory.get(), memory.data(), memory.size()).wait();
  }

  void fail(const call &each, const std::string &demand) {
    if (!failure.empty()) return;
    failure = demand + ". It does not in round " + std::to_string(each.round) + ". " + each.ending;
  }

  sycl::queue q;
};

} // namespace syclspec_cts
