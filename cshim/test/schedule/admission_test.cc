// What is parked, and what wakes it.
#include "test/schedule/support.h"

namespace gocl::fake {
namespace {

using Parking = Rig;

TEST_F(Parking, AKernelThatMayBeCancelledWaitsWhileLongWorkFillsTheDevice) {
  teach("b", kMicrosecond);
  call({{.name = "a", .groups = 8}}, false);
  call({{.name = "b1", .groups = 1}});
  call({{.name = "b2", .groups = 1}}, false);
  call({{"b3"}});  // a copy
  work();
  EXPECT_EQ(started, "a b2 b3");
  end("a");
  EXPECT_EQ(started, "a b2 b3 b1");
}

TEST_F(Parking, LongWorkThatLeavesRoomHoldsUpNobody) {
  call({{.name = "a", .groups = 7}}, false);
  call({{.name = "b", .groups = 100}});
  work();
  EXPECT_EQ(started, "a b");
}

TEST_F(Parking, WorkThatOutlastsItsRecordCountsAsLong) {
  teach("a", kMicrosecond);
  call({{.name = "a1", .groups = 8}});
  time += kLong;
  call({{.name = "a2", .groups = 8}});
  EXPECT_EQ(started, "a1");
}

TEST_F(Parking, CallsThatComeLaterDoNotStarveIt) {
  call({{.name = "a", .groups = 8}}, false);
  call({{.name = "b", .groups = 8}});
  call({{.name = "c", .groups = 8}}, false);
  end("a");
  EXPECT_EQ(started, "a c b");
}

TEST_F(Parking, VariantsTakeTurnsInOrderOfArrival) {
  teach("a", kMicrosecond);
  for (auto [name, variant] : {std::pair("a1", 1U), {"a2", 1U}, {"a3", 2U}, {"a4", 1U}})
    call({{.name = name, .variant = variant}});
  for (const char* wanted : {"a1 a2", "a1 a2 a3", "a1 a2 a3 a4"}) {
    EXPECT_EQ(started, wanted);
    end();
  }
}

TEST_F(Parking, QueuesThatShareAKernelNeedOnlyOneThread) {
  teach("a", kMicrosecond);
  FakeQueue ordered = new_queue(), loose = new_queue(false);
  submit(ordered, {.name = "a1", .variant = 1});
  submit(ordered, {.name = "a2", .variant = 1});
  for (int i = 0; i < 40; ++i) submit(loose, {.name = "a", .variant = 2});
  Event::Ptr all = submit(loose, {});
  for (int round = 0; round < 12; ++round) end();
  EXPECT_EQ(outcome(all), "ok");
}

TEST_F(Parking, AnOutOfOrderQueueIsFedALittleAheadToo) {
  teach("a", kMicrosecond);
  FakeQueue queue = new_queue(false);
  for (const char* name : {"a1", "a2", "a3", "a4", "a5", "a6"}) submit(queue, {name});
  work();
  EXPECT_EQ(started, "a1 a2 a3 a4");
  end("a2");
  EXPECT_EQ(started, "a1 a2 a3 a4 a5");
}

TEST_F(Parking, OnlyAFewOfAWideQueuesJobsMoveToAnotherList) {
  FakeQueue queue = new_queue(false);
  for (int i = 0; i < 40; ++i) submit(queue, {.name = cat({"a", i}), .groups = 8});
  for (int round = 0; round < 3; ++round) {
    work();
    std::map<uint64_t, int> parked;
    for (const Event::Ptr& event : made) parked[event->job ? event->job->parked_on : 0]++;
    EXPECT_EQ(parked[made[round + 1]->job->parked_on], 3);
    EXPECT_EQ(parked[made.back()->job->parked_on], 36 - round);
    during_next_wait = [&] { time += kLong; };
    end();
  }
}

TEST_F(Parking, AJobThatIsCancelledGivesUpItsTurn) {
  FakeQueue queue = new_queue(false);
  call({{.name = "long", .groups = 8}}, false);
  for (int i = 0; i < 4; ++i) submit(queue, {.name = "a", .groups = 1});
  submit(queue, {"copy"});
  work();
  EXPECT_EQ(started, "long");
  scheduler.cancel(made[2]);
  work();
  EXPECT_EQ(started, "long copy");
}

TEST_F(Parking, ACancelledJobLetsThoseBehindItGo) {
  teach("a", kMicrosecond);
  call({{.name = "a1", .variant = 1}});
  Event::Ptr other = call({{.name = "a2", .variant = 2}});
  call({{.name = "a3", .variant = 1}});
  scheduler.cancel(other);
  work();
  EXPECT_EQ(started, "a1 a3");
}

TEST_F(Parking, ACallComesAfterTheCommandsSubmittedOnItsMemory) {
  teach("c", kMicrosecond);
  FakeQueue queue = new_queue();
  submit(queue, {"a", &buffer});
  submit(queue, {"b", &buffer});
  call({{"c1", &buffer}});
  call({{"c2", &other_buffer}});
  submit(queue, {"later", &buffer});
  work();
  end("a");
  EXPECT_EQ(started, "a c2 b");
  end("b");
  EXPECT_TRUE(on_device.contains("c1") && on_device.contains("later"));
}

TEST_F(Parking, ACallDoesNotWaitForWhatAUserEventHoldsBack) {
  teach("c", kMicrosecond);
  FakeQueue queue = new_queue(), other = new_queue(false);
  Event::Ptr gate = user_event();
  submit(queue, {"a"}, {gate});
  Event::Ptr behind = submit(queue, {"b", &buffer});
  submit(other, {"|"}, {behind});
  submit(other, {"d", &buffer});
  call({{"c1", &buffer}});
  EXPECT_EQ(started, "c1");
  scheduler.complete(gate, nullptr);
  call({{"c2", &buffer}});
  for (int round = 0; round < 4; ++round) end();
  EXPECT_EQ(started, "c1 a b d c2");
}

TEST_F(Parking, ACallStillWaitsForEarlierCommandsWhenTheLastIsCancelled) {
  FakeQueue queue = new_queue();
  submit(queue, {"a", &buffer});
  Event::Ptr last = submit(queue, {"b", &buffer});
  call({{"c", &buffer}}, false);
  scheduler.cancel(last);
  work();
  EXPECT_EQ(started, "a");
  end();
  EXPECT_EQ(started, "a c");
}

TEST_F(Parking, EverythingWaitsForACallThatWasLeftToFinishAlone) {
  for (bool detaches : {false, true}) {
    started.clear();
    Event::Ptr event = call({{"a", &buffer}}, false);
    if (!detaches) scheduler.cancel(event);
    EXPECT_TRUE(!detaches || scheduler.detach(event));
    submit(new_queue(), {"b", &buffer});
    call({{"c", &buffer}}, false);
    work();
    EXPECT_EQ(started, "a");
    for (int round = 0; round < 3; ++round) end();
    EXPECT_EQ(started, "a b c");
  }
}

}  // namespace
}  // namespace gocl::fake
