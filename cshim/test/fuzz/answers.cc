// What a worker leaves in its mailbox, turn after turn.
#include "fuzz.h"
#include "isolate/channel.h"
#include "isolate/message.h"

namespace {

struct Turn {
  uint32_t step;  // 0 hands over as it should
  uint32_t size;  // 0 is the one that the host expects
};

}  // namespace

void fuzz(std::string_view input) {
  if (input.size() < sizeof(uint32_t)) return;
  std::vector<char> output(gocl::load_bytes<uint32_t>(input.data()) % (3 * sizeof(gocl::Mailbox)) + 1);
  input.remove_prefix(sizeof(uint32_t));
  gocl::Request request;
  request.output(output.data(), output.size());
  request.call(gocl::Call::clGetDeviceInfo);

  auto box = std::make_unique<gocl::Mailbox>();
  std::atomic<bool> is_over{false};
  std::thread worker([&] {
    for (uint32_t own = 2; input.size() >= sizeof(Turn); own += 4) {
      while (!is_over && box->turn / 2 != own / 2) std::this_thread::yield();
      auto turn = gocl::load_bytes<Turn>(input.data());
      input.remove_prefix(sizeof turn);
      input.copy(box->bytes, sizeof box->bytes);
      box->size = turn.size == 0 ? request.reply_size() : uint64_t{turn.size} << turn.size % 33;
      box->turn = own + 2 + turn.step;
      gocl::os::wake_on(box->turn);
      if (turn.step > 1) break;
    }
    gocl::Channel::close(*box);  // as when it dies
  });
  gocl::Channel channel(box.get());
  std::string reply;
  while (channel.send(request.bytes()) && channel.receive(reply, request.reply_size())) {
    assert(reply.size() == request.reply_size());
    request.deliver(reply);
    assert(std::string_view(reply).ends_with({output.data(), output.size()}));
  }
  assert(reply.size() <= request.reply_size());
  is_over = true;
  worker.join();
}
