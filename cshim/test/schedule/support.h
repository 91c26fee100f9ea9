// A scheduler with no device, no threads and a clock that only the test moves.
#pragma once

#include "schedule/scheduler.h"
#include "test/support.h"

namespace gocl::fake {

struct Command : Task {
  explicit Command(std::string its_name) : id(std::move(its_name)) {
    needs.fingerprint = hash_bytes(id.substr(0, 1));
  }
  void start(Stream& /*stream*/) override {}

  std::string id;  // commands whose names start alike are expected to take as long
};

// Commands reach the fake driver in `started`, and stay on its device until the test ends them.
class Rig : public testing::Test {
 protected:
  struct FakeBatch : Batch {
    explicit FakeBatch(Rig& its_rig) : rig(its_rig) {}

    void start(Event& event) override {
      if (rig.refused.contains(id_of(event))) refuse({id_of(event), " was refused"});
      rig.started += (rig.started.empty() ? "" : " ") + id_of(event);
      rig.on_device.insert(id_of(event));
      event.has_used_device = true;
    }
    void flush(bool /*is_followed*/) override {}
    bool finish(const Wait& /*wait*/, Event*& culprit) override {
      if (auto meanwhile = std::exchange(rig.during_next_wait, nullptr)) meanwhile();
      for (Event* event : events) {
        if (event->task && rig.on_device.contains(id_of(*event))) return false;
      }
      for (Event* event : events) {
        if (event->task && rig.faulted.contains(id_of(*event))) culprit = event, refuse({"a fault"});
        if (event->task) event->task = std::unique_ptr(std::move(event->task->sequel));
      }
      return true;
    }

    Rig& rig;
  };

  struct FakeJob : Job {
    explicit FakeJob(Rig& its_rig) : rig(its_rig) {
      device = &rig.on_device;
      capacity = 8;
      most_queued = 4;
    }
    std::unique_ptr<Batch> new_batch() override { return std::make_unique<FakeBatch>(rig); }

    Rig& rig;
  };

  struct FakeQueue {
    std::shared_ptr<Queue> queue;
    Job::Ptr job;
  };

  // What a test says of a command beside its name.
  struct Spec {
    std::string name;  // empty for a marker, and "|" for a barrier
    const void* memory = nullptr;
    uint64_t groups = 0, variant = 0;
    bool on_host = false, holds_thread = false;
  };

  static const std::string& id_of(const Event& event) { return static_cast<Command&>(*event.task).id; }

  static Event::Ptr event_for(const Spec& spec) {
    if (spec.name.empty() || spec.name == "|") {
      auto marker = Event::make();
      marker->is_marker = true;
      marker->is_barrier = spec.name == "|";
      return marker;
    }
    auto command = std::make_unique<Command>(spec.name);
    if (spec.memory != nullptr) command->needs.memory = {spec.memory};
    if (spec.variant != 0) command->needs.variants = {{.subject = 77, .kind = spec.variant, .width = 1}};
    command->needs.groups = spec.groups;
    command->needs.waits_before = command->needs.waits_after = command->needs.borrows_slices = spec.on_host;
    command->needs.holds_thread = spec.holds_thread;
    return Event::make(std::move(command));
  }

  FakeQueue new_queue(bool in_order = true) {
    return {std::make_shared<Queue>(Queue{.is_in_order = in_order}),
            in_order ? std::make_shared<FakeJob>(*this) : nullptr};
  }

  Event::Ptr submit(const FakeQueue& to, const Spec& spec, const std::vector<Event::Ptr>& after = {}) {
    Event::Ptr event = made.emplace_back(event_for(spec));
    scheduler.submit(to.queue, to.job ? to.job : std::make_shared<FakeJob>(*this), event, after);
    return event;
  }

  // Begins a blocking call, and gives its last event.
  Event::Ptr call(const std::vector<Spec>& specs, bool cancellable = true) {
    auto job = std::make_shared<FakeJob>(*this);
    job->is_call = true;
    job->is_cancellable = cancellable;
    for (const Spec& spec : specs) job->events.push_back(event_for(spec));
    Event::Ptr last = made.emplace_back(job->events.back());
    scheduler.call(job, cancellable ? Blocking::kBriefly : Blocking::kIndefinitely, kNever);
    return last;
  }

  Event::Ptr user_event() { return made.emplace_back(Event::of_user(time)); }

  // Lets a tick pass, and has a worker look at each job until nothing more happens.
  void work() {
    time += kMillisecond;
    for (size_t idle = 0; idle < 40 && scheduler.run_due_job();)
      idle = std::exchange(seen_, started.size()) == started.size() ? idle + 1 : 0;
  }

  // The device ends the named commands, or with no name all that it has.
  void end(std::string_view names = "") {
    std::erase_if(on_device,
                  [&](const std::string& name) { return names.empty() || is_one_of(name, names); });
    work();
  }

  // Has the record say how long commands of that name take.
  void teach(const std::string& name, Nanos duration) {
    during_next_wait = [&] {
      time += duration;
      on_device.erase(name);
    };
    ASSERT_TRUE(call({{name}}, false)->is_done);
    started.clear();
  }

  // "running", "ok" or the error's message.
  std::string outcome(const Event::Ptr& event) {
    try {
      return scheduler.wait(event, 0) ? "ok" : "running";
    } catch (const Error& error) {
      return error.message;
    }
  }

  // Whatever a test has left must be able to finish.
  void TearDown() override {
    for (const Event::Ptr& event : made) scheduler.complete(event, nullptr);
    for (const Event::Ptr& event : made) {
      for (int round = 0; round < 1000 && !event->is_done; ++round) end();
      ASSERT_TRUE(event->is_done);
    }
  }

  Nanos time = kSecond;
  Scheduler scheduler{{.now = [this] { return time; }, .most_threads = 0}};
  std::string started;
  std::set<std::string> on_device, refused, faulted;
  std::function<void()> during_next_wait;
  std::vector<Event::Ptr> made;
  int buffer = 0, other_buffer = 0;

 private:
  size_t seen_ = 0;
};

}  // namespace gocl::fake
