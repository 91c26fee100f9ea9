// Dependencies, failures and cancellation.
#include <random>

#include "test/schedule/support.h"

namespace gocl::fake {
namespace {

using Outcomes = Rig;
constexpr const char* kCancelled = "the command was cancelled";

TEST_F(Outcomes, ACancelledCallSaysHowManyCommandsRanAndEndsWithThem) {
  teach("a", 4 * kMillisecond);
  Event::Ptr last = call({{"a1"}, {"a2"}, {"a3"}, {"a4"}, {"a5"}});
  time += 3 * kMillisecond;
  end("a1");
  scheduler.cancel(last);
  EXPECT_REFUSED(kCancelled, scheduler.wait(last, -1));
  EXPECT_EQ(last->abandoned->error.command, 3);
  work();
  EXPECT_FALSE(last->is_done);
  end();
  EXPECT_EQ(started + ": " + outcome(last), cat({"a1 a2 a3: ", kCancelled}));
}

TEST_F(Outcomes, WhatWaitsForAWorkerNeverStartsOnceCancelled) {
  for (const Event::Ptr& event : {call({{"a"}}), submit(new_queue(), {"b"})}) scheduler.cancel(event);
  work();
  EXPECT_EQ(started, "");
  for (const Event::Ptr& event : made) EXPECT_EQ(outcome(event), kCancelled);
}

TEST_F(Outcomes, ACancellationDuringTheWaitIsNeverASuccess) {
  Event::Ptr event = call({{"a"}});
  during_next_wait = [&] {
    scheduler.cancel(event);
    on_device.clear();
  };
  work();
  EXPECT_EQ(outcome(event), kCancelled);
}

TEST_F(Outcomes, ACommandThatTheDriverHasCannotBeCancelled) {
  Event::Ptr event = submit(new_queue(), {"a"});
  work();
  scheduler.cancel(event);
  end();
  EXPECT_EQ(outcome(event), "ok");
}

TEST_F(Outcomes, ACommandThatIsCutShortOrRefusedDoesNotCountAsRun) {
  teach("a", kMicrosecond);
  refused = {"a4"};
  for (Spec second : {Spec{.name = "a2", .on_host = true}, Spec{"a4"}}) {
    Event::Ptr last = call({{"a1"}, second, {"unknown"}});
    work();
    if (second.on_host) end("a1");
    scheduler.cancel(last);
    EXPECT_EQ(last->abandoned->error.command, 1) << second.name;
    end();
  }
}

TEST_F(Outcomes, AFailedCallGivesThePositionAndWaitsForTheCommandsBeforeIt) {
  teach("a", kMicrosecond);
  refused = {"a3"};
  Event::Ptr last = call({{"a1"}, {"a2"}, {"a3"}, {"a4"}, {"unknown"}});
  EXPECT_EQ(outcome(last), "running");
  end();
  EXPECT_EQ(started + ": " + outcome(last), "a1 a2: a3 was refused");
  EXPECT_EQ(last->failure->error.command, 2);
}

TEST_F(Outcomes, AFailureReachesWhatIsDownstreamUntilItIsReported) {
  FakeQueue queue = new_queue(), other = new_queue(false);
  faulted = {"a"};
  Event::Ptr first = submit(queue, {"a"});
  std::vector<Event::Ptr> reached{submit(queue, {"b"}), submit(other, {"c"}, {first}), submit(other, {})};
  work();
  end();
  reached.push_back(submit(queue, {"d"}));
  for (const Event::Ptr& event : reached) EXPECT_EQ(outcome(event), "a fault");
  submit(queue, {"e"});
  work();
  EXPECT_EQ(started, "a e");
}

TEST_F(Outcomes, OrderOutlivesACancelledCommand) {
  for (bool in_order : {true, false}) {
    started.clear();
    FakeQueue queue = new_queue(in_order);
    Event::Ptr gate = user_event();
    submit(queue, {"a"}, {gate});
    Event::Ptr barrier = submit(queue, {"|"}, {user_event()});
    scheduler.cancel(barrier);
    EXPECT_EQ(outcome(barrier), kCancelled);
    submit(queue, {"b"});
    work();
    EXPECT_EQ(started, "");
    scheduler.complete(gate, nullptr);
    for (int round = 0; round < 3; ++round) end();
    EXPECT_EQ(started, "a b");
  }
}

TEST_F(Outcomes, PendingBarriersCostAnEdgeOrTwoEach) {
  FakeQueue queue = new_queue(false);
  submit(queue, {}, {user_event()});
  for (int i = 0; i < 300; ++i) submit(queue, {i % 2 == 0 ? "a" : "|"});
  size_t edges = 0;
  for (const Event::Ptr& event : made) edges += event->dependents.size();
  EXPECT_LE(edges, 2 * made.size());
}

// Whatever the order of events, nothing starts before what it depends on has succeeded, and all comes to an
// end.
TEST_F(Outcomes, RandomOrderingsKeepEveryDependency) {
  std::mt19937 random(1);
  const FakeQueue queues[] = {new_queue(), new_queue(), new_queue(false), new_queue(false)};
  std::vector<std::pair<Event::Ptr, Event::Ptr>> edges;
  for (int step = 0; step < 3000; ++step) {
    Event::Ptr earlier =
        made.empty() ? user_event() : made[made.size() - 1 - random() % std::min<size_t>(made.size(), 9)];
    Spec spec{cat({std::string(1, "abc"[random() % 3]), step}), random() % 2 ? &buffer : &other_buffer,
              random() % 9, random() % 3, random() % 5 == 0};
    if (random() % 12 == 0) spec.name = random() % 2 ? "" : "|";
    if (random() % 40 == 0) (random() % 2 ? refused : faulted).insert(spec.name);
    switch (random() % 10) {
      case 0:
        user_event();
        break;
      case 1:
        for (const Event::Ptr& event : made) scheduler.complete(event, nullptr);
        break;
      case 2:
        scheduler.cancel(earlier), outcome(earlier);
        break;
      case 3:
        call({spec, {cat({"a", step, "+"})}}, random() % 2 == 0);
        break;
      case 4:
      case 5:
        end();
        break;
      case 6:
        edges.emplace_back(earlier, submit(queues[random() % 4], spec, {earlier}));
        break;
      default:
        outcome(submit(queues[random() % 4], spec));
    }
    std::erase_if(edges, [](const auto& edge) {
      const auto& [earlier, later] = edge;
      // In its own queue, a command may follow one that is still on the device.
      bool may_start =
          earlier->is_done ? !earlier->failure : earlier->is_admitted && earlier->job == later->job;
      EXPECT_TRUE(may_start || !later->has_used_device || later->failure);
      return edge.second->is_done.load();
    });
  }
}

}  // namespace
}  // namespace gocl::fake
