// How far ahead the driver is fed, and who feeds it.
#include "test/schedule/support.h"

namespace gocl::fake {
namespace {

using Feeding = Rig;

TEST_F(Feeding, AShortCallRunsOnItsCallersThread) {
  teach("a", kMicrosecond);
  during_next_wait = [&] { on_device.clear(); };
  EXPECT_EQ(outcome(call({{"a1"}, {"a2"}})), "ok");
  EXPECT_EQ(started, "a1 a2");
  EXPECT_FALSE(scheduler.run_due_job());
}

TEST_F(Feeding, UnknownMeansLong) {
  Event::Ptr last = call({{"a1"}, {"a2"}, {"a3"}}, false);
  work();
  EXPECT_EQ(started, "a1");
  end();
  EXPECT_EQ(started, "a1 a2 a3");
  end();
  EXPECT_EQ(outcome(last), "ok");
}

TEST_F(Feeding, ACallerWhoMayLeaveNeverStartsWhatCouldKeepIt) {
  teach("a", kMicrosecond);
  call({{.name = "a", .holds_thread = true}});
  call({{"unknown"}});
  call({{"a-behind-long-work"}});
  EXPECT_EQ(started, "");
  work();
  EXPECT_EQ(started, "a unknown a-behind-long-work");
}

TEST_F(Feeding, GoesAboutTenMillisecondsAhead) {
  teach("a", 3 * kMillisecond);
  FakeQueue queue = new_queue();
  for (const char* name : {"a1", "a2", "a3", "a4", "a5"}) submit(queue, {name});
  work();
  EXPECT_EQ(started, "a1 a2 a3");
  end("a1");
  EXPECT_EQ(started, "a1 a2 a3 a4");
}

TEST_F(Feeding, AWorkerTakesALongChainOverFromItsSubmitter) {
  teach("a", kMicrosecond);
  FakeQueue queue = new_queue();
  queue.job->worker_feeds_from = 3;
  for (const char* name : {"a1", "a2", "a3", "a4"}) submit(queue, {name});
  EXPECT_EQ(started, "a1 a2");
  EXPECT_TRUE(scheduler.run_due_job());
  EXPECT_EQ(started, "a1 a2 a3 a4");
  end();
  submit(queue, {"a5"});
  EXPECT_EQ(started, "a1 a2 a3 a4 a5");
}

TEST_F(Feeding, IsBoundedHoweverQuickTheCommandsWere) {
  teach("a", 1);
  call(std::vector<Spec>(1000, {"a"}), false);
  work();
  EXPECT_EQ(split(started, ' ').size(), 128);
}

TEST_F(Feeding, ACallThatMayBeCancelledStartsWithFewCommands) {
  teach("a", 1);
  call(std::vector<Spec>(1000, {"a"}));
  work();
  for (size_t wanted : {4, 12}) {
    EXPECT_EQ(split(started, ' ').size(), wanted);
    end();
  }
}

TEST_F(Feeding, ADriverThatKeepsItsCallerGetsOneCommandAtATime) {
  teach("a", 1);
  call({{.name = "a1", .holds_thread = true}, {.name = "a2", .holds_thread = true}});
  work();
  EXPECT_EQ(started, "a1");
}

TEST_F(Feeding, ACommandThatTurnsSlowIsThenFedAlone) {
  teach("a", kMicrosecond);
  teach("a", kSecond);
  call({{"a1"}, {"a2"}});
  work();
  EXPECT_EQ(started, "a1");
}

TEST_F(Feeding, ACommandIsNotHeldUpByALongerOneAfterIt) {
  teach("a", kMicrosecond);
  teach("b", 5 * kMillisecond);
  FakeQueue queue = new_queue();
  Event::Ptr first = submit(queue, {"a"}), second = submit(queue, {"b"});
  EXPECT_EQ(started, "a b");
  end("a");
  EXPECT_EQ(outcome(first) + " " + outcome(second), "ok running");
}

TEST_F(Feeding, TheHostsPartComesBetweenItsNeighbours) {
  teach("a", kMicrosecond);
  call({{"a1"}, {.name = "a2", .on_host = true}, {"a3"}});
  for (const char* wanted : {"a1", "a1 a2", "a1 a2 a3"}) {
    EXPECT_EQ(started, wanted);
    end();
  }
}

TEST_F(Feeding, ACommandThatNobodyWaitsForIsSeenToAfterATick) {
  teach("a", kMicrosecond);
  Event::Ptr event = submit(new_queue(), {"a"});
  on_device.clear();
  EXPECT_FALSE(scheduler.run_due_job());
  work();
  EXPECT_EQ(outcome(event), "ok");
}

TEST_F(Feeding, ACommandSubmittedWhileAThreadWaitsIsNotLost) {
  FakeQueue queue = new_queue();
  submit(queue, {"a"});
  during_next_wait = [&] {
    submit(queue, {"b"});
    on_device.clear();
  };
  work();
  EXPECT_EQ(started, "a b");
}

TEST_F(Feeding, ASequelTakesItsCommandsPlace) {
  Event::Ptr event = call({{"a"}}, false);
  event->task->sequel = std::make_unique<Command>("b");
  end();
  EXPECT_EQ(started + " " + outcome(event), "a b running");
  end();
  EXPECT_EQ(outcome(event), "ok");
}

}  // namespace
}  // namespace gocl::fake
