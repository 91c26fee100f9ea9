#include "schedule/admission.h"

namespace gocl {
namespace {

// Queues have lists of their own: one must not stand behind a call that waits for it.
Admission::Key key_of(const void* object, bool for_queues) {
  return reinterpret_cast<uintptr_t>(object) + (for_queues ? 1 : 0);
}

Nanos expected_work(const Job& job, Nanos time) {
  return job.batches.empty() ? 0 : std::max(job.ahead, time - job.batches.front()->began);
}

}  // namespace

Admission::Key Admission::find_obstacle(Job& job, const Event& event, Nanos time) {
  // Nobody overtakes a job that is parked, so none waits for ever.
  bool is_next = job.parked_on != 0 && job.list->front().get() == &job;
  auto has_line = [&](Key key) {
    auto found = has_parked() && !is_next ? parked_.find(key) : parked_.end();
    return found != parked_.end() && !found->second.empty();
  };
  for (const void* memory : event.needs.memory) {
    auto first = tickets_.lower_bound({memory, kFirst});
    if (first != tickets_.end() && first->first == memory &&
        first->second < (job.is_call ? job.arrival : kFirst + 1))
      return key_of(memory, !job.is_call);
  }
  // A queue's job keeps its turn while it waits for something else, or all would move from list to list.
  if (!job.is_call && event.task && !(job.is_active && job.batches.empty())) {
    auto is_rival = [&](const Job* other) {
      return other != &job && other->device == job.device && !other->is_call;
    };
    if (has_line(key_of(job.device, true)) ||
        std::cmp_greater_equal(std::ranges::count_if(active_, is_rival), job.most_queued))
      return key_of(job.device, true);
    activate(job);
  }
  // A kernel that the driver has cannot be taken back, so one that may be cancelled waits here instead.
  if (job.is_cancellable && event.needs.groups > 0 &&
      (has_line(key_of(job.device, false)) || is_full(job, time)))
    return key_of(job.device, false);
  for (const Variant& variant : event.needs.variants) {
    if (has_line(variant.subject) || !locks_.is_free(variant)) return variant.subject;
  }
  return 0;
}

// Calls that cannot be cancelled never wait here, so those that came later do not count.
bool Admission::is_full(const Job& job, Nanos time) const {
  uint64_t groups = 0;
  for (const Job* other : active_) {
    bool counts = other != &job && other->device == job.device &&
                  (other->is_cancellable || other->arrival < job.arrival);
    if (counts && expected_work(*other, time) >= kLong) groups += other->groups;
  }
  return groups >= job.capacity;
}

Nanos Admission::other_work(const Job& job, Nanos time) const {
  Nanos total = 0;
  for (const Job* other : active_) {
    if (other != &job && other->device == job.device) total += expected_work(*other, time);
  }
  return total;
}

void Admission::activate(Job& job) {
  if (!std::exchange(job.is_active, true)) active_.push_back(&job);
}

void Admission::enter(Job& job, const Event& event) {
  activate(job);
  job.groups = std::max(job.groups, event.needs.groups);
  for (const Variant& variant : event.needs.variants) locks_.lock(variant);
}

void Admission::leave(const Event& event) {
  for (const Variant& variant : event.needs.variants) {
    locks_.unlock(variant, !event.failure && event.has_used_device);
    note_change(variant.subject);
  }
}

void Admission::unlock_last(Event& event) {
  locks_.unlock(event.needs.variants.back(), false);
  note_change(event.needs.variants.back().subject);
  event.needs.variants.pop_back();
}

void Admission::leave(Job& job) {
  if (job.batches.empty()) {
    std::erase(active_, &job);
    job.is_active = false;
    job.groups = 0;
  }
  for (bool for_queues : {false, true}) note_change(key_of(job.device, for_queues));
}

void Admission::owe_ticket(Event& event) {
  event.in_owed = owed_.size();
  owed_.push_back(&event);
}

void Admission::give_owed_tickets() {
  while (!owed_.empty()) set_ticket(*owed_.back(), next_ticket());
}

void Admission::set_ticket(Event& event, uint64_t ticket) {
  if (event.in_owed != SIZE_MAX) {
    (owed_[event.in_owed] = owed_.back())->in_owed = event.in_owed;
    owed_.pop_back();
    event.in_owed = SIZE_MAX;
  }
  uint64_t old = std::exchange(event.ticket, ticket);
  if (old == ticket) return;
  for (const void* memory : event.needs.memory) {
    if (ticket != Event::kNoTicket) tickets_.emplace(memory, ticket);
    if (old == Event::kNoTicket) continue;
    tickets_.erase(tickets_.find({memory, old}));
    for (bool for_queues : {false, true}) note_change(key_of(memory, for_queues));
  }
}

Job::Ptr Admission::next_to_retry() {
  while (!changed_.empty()) {
    auto found = parked_.find(changed_.back());
    changed_.pop_back();
    if (found == parked_.end()) continue;
    if (!found->second.empty()) return found->second.front();
    parked_.erase(found);
  }
  return nullptr;
}

}  // namespace gocl
