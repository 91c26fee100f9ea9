// Times Boost.Compute for algobench, which starts it as `peer PLATFORM DEVICE`. For each line
// "ALGORITHM TYPE LENGTH" it runs that once and answers with the seconds taken.
//
//   g++ -std=c++23 -O1 peer.cc -o peer -lOpenCL

#define CL_TARGET_OPENCL_VERSION 120

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/is_sorted.hpp>
#include <boost/compute/algorithm/min_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/system.hpp>
#include <chrono>
#include <iostream>
#include <limits>
#include <random>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace {

namespace compute = boost::compute;

// The same data as algobench's: integers over their whole range, floats in [0, 1).
template <typename T>
constexpr T kTop = std::is_integral_v<T> ? std::numeric_limits<T>::max() : T{1};

template <typename T>
std::vector<T> random_numbers(size_t n) {
  std::mt19937_64 random(n);
  std::conditional_t<std::is_integral_v<T>, std::uniform_int_distribution<T>,
                     std::uniform_real_distribution<T>>
      uniform(0, kTop<T>);
  std::vector<T> numbers(n);
  for (T& x : numbers) x = uniform(random);
  return numbers;
}

template <typename T>
class Bench {
 public:
  explicit Bench(const compute::command_queue& queue)
      : queue_(queue), in_(queue.get_context()), out_(queue.get_context()), values_(queue.get_context()) {}

  double time(const std::string& algorithm, size_t n) {
    if (in_.size() != n) {
      const std::vector<T> numbers = random_numbers<T>(n);
      in_ = compute::vector<T>(numbers.begin(), numbers.end(), queue_);
      out_ = compute::vector<T>(n, T{0}, queue_);
      values_ = compute::vector<T>(n, T{0}, queue_);
    }
    const bool sorts = algorithm.starts_with("sort");
    if (sorts) compute::copy(in_.begin(), in_.end(), out_.begin(), queue_);
    queue_.finish();
    const auto start = std::chrono::steady_clock::now();
    run(algorithm);
    queue_.finish();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (sorts && !compute::is_sorted(out_.begin(), out_.end(), queue_))
      throw std::runtime_error("not sorted");
    return taken.count();
  }

 private:
  void run(const std::string& algorithm) {
    using compute::lambda::_1;
    if (algorithm == "copy") {
      compute::copy(in_.begin(), in_.end(), out_.begin(), queue_);
    } else if (algorithm == "map") {
      compute::transform(in_.begin(), in_.end(), out_.begin(), _1 * 3 + 1, queue_);
    } else if (algorithm == "reduce") {
      T sum;
      compute::reduce(in_.begin(), in_.end(), &sum, queue_);
    } else if (algorithm == "min-index") {
      compute::min_element(in_.begin(), in_.end(), queue_);
    } else if (algorithm == "scan") {
      compute::inclusive_scan(in_.begin(), in_.end(), out_.begin(), queue_);
    } else if (algorithm == "filter") {
      compute::copy_if(in_.begin(), in_.end(), out_.begin(), _1 < kTop<T> / 2, queue_);
    } else if (algorithm == "sort") {
      compute::sort(out_.begin(), out_.end(), queue_);
    } else if (algorithm == "sort-by-key") {
      compute::stable_sort_by_key(out_.begin(), out_.end(), values_.begin(), queue_);
    } else {
      throw std::invalid_argument("no algorithm " + algorithm);
    }
  }

  compute::command_queue queue_;
  compute::vector<T> in_, out_, values_;
};

void serve(const compute::device& device) {
  const compute::command_queue queue(compute::context(device), device);
  Bench<cl_uint> uint32(queue);
  Bench<cl_ulong> uint64(queue);
  Bench<cl_float> float32(queue);
  std::string algorithm;
  std::string type;
  size_t n = 0;
  while (std::cin >> algorithm >> type >> n) {
    const double seconds = type == "uint32"   ? uint32.time(algorithm, n)
                           : type == "uint64" ? uint64.time(algorithm, n)
                                              : float32.time(algorithm, n);
    std::cout << seconds << '\n' << std::flush;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: peer PLATFORM DEVICE");
  serve(compute::system::platforms().at(std::stoul(argv[1])).devices().at(std::stoul(argv[2])));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "Boost.Compute: " << error.what() << '\n';
  return 1;
}
