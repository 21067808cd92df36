// Times CUB on the work of src/benchmarks/primitives.ts and merge-path.ts, as src/measure.ts times Lockstep: by the wall
// clock, over back-to-back calls, with temporary storage allocated beforehand. Prints { name: [peer, milliseconds] }.
// Each argument is a benchmark's name: the work, a space and the size, as in "scan u32 2^24" or "scan u32 1,000,003".
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cub/cub.cuh>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "vendor.cu: %s\n", cudaGetErrorString(status));
  exit(1);
}

static double timeBatch(const std::function<void()>& run, int count) {
  auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; i++) run();
  check(cudaDeviceSynchronize());
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / count;
}

static double measure(const std::function<void()>& run) {
  timeBatch(run, 1);
  int count = std::max(3, int(std::ceil(40 / timeBatch(run, 2))));
  std::vector<double> times;
  for (int batch = 0; batch < 5; batch++) times.push_back(timeBatch(run, count));
  std::sort(times.begin(), times.end());
  return times[2];
}

__device__ unsigned mix(unsigned bits) {
  bits = (bits ^ (bits >> 16)) * 0x85ebca6b;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
  return bits ^ (bits >> 16);
}

// Each word is the AND of `draws` random ones, so more draws give less entropy.
__global__ void randomize(unsigned* words, unsigned seed, int draws) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, word = ~0u;
  for (int draw = 0; draw < draws; draw++) word &= mix(mix(i + seed) + draw);
  words[i] = word;
}

struct Odd {
  __device__ bool operator()(unsigned x) const { return x & 1; }
};

struct Less {
  __device__ bool operator()(unsigned a, unsigned b) const { return a < b; }
};

struct Segments {
  int count;
  int* offsets;
};

// The shapes of merge-path.ts. Each is made once, during the warm-up.
static Segments segmentsOf(int n, bool skewed) {
  static std::map<std::pair<int, bool>, Segments> made;
  Segments& segments = made[{n, skewed}];
  if (segments.offsets) return segments;
  std::vector<int> offsets = {0};
  while (offsets.back() < n) {
    long length = skewed ? std::min(1L << 22, (1L << 36) / (unsigned(offsets.size()) * 0x9e3779b9u)) : 256;
    offsets.push_back(std::min<long>(n, offsets.back() + length));
  }
  segments.count = offsets.size() - 1;
  check(cudaMalloc(&segments.offsets, offsets.size() * 4));
  check(cudaMemcpy(segments.offsets, offsets.data(), offsets.size() * 4, cudaMemcpyHostToDevice));
  return segments;
}

constexpr size_t LONGEST = 1 << 28, STORAGE_BYTES = size_t(3) << 30;

static unsigned* randomWords(unsigned seed, int draws = 1) {
  unsigned* words;
  check(cudaMalloc(&words, LONGEST * 4));
  randomize<<<LONGEST / 256, 256>>>(words, seed, draws);
  return words;
}

static int sizeIn(std::string text) {
  if (text.rfind("2^", 0) == 0) return 1 << std::stoi(text.substr(2));
  text.erase(std::remove(text.begin(), text.end(), ','), text.end());
  return std::atoi(text.c_str());
}

int main(int argc, char** argv) {
  unsigned *a = randomWords(1), *b = randomWords(2), *sparse = randomWords(3, 5);
  unsigned *out = randomWords(4), *out2 = randomWords(5);
  void* storage;
  check(cudaMalloc(&storage, STORAGE_BYTES));
  size_t bytes = STORAGE_BYTES;

  using namespace cub;
  std::map<std::string, std::function<cudaError_t(int)>> work = {
      {"sum u32", [&](int n) { return DeviceReduce::Sum(storage, bytes, a, out, n); }},
      {"scan u32", [&](int n) { return DeviceScan::ExclusiveSum(storage, bytes, a, out, n); }},
      {"compact u32", [&](int n) { return DeviceSelect::If(storage, bytes, a, out, (int*)out2, n, Odd{}); }},
      {"sort u32", [&](int n) { return DeviceRadixSort::SortKeys(storage, bytes, a, out, n); }},
      {"sort low-entropy u32", [&](int n) { return DeviceRadixSort::SortKeys(storage, bytes, sparse, out, n); }},
      {"sort u32 pairs", [&](int n) { return DeviceRadixSort::SortPairs(storage, bytes, a, out, b, out2, n); }},
      {"merge sort u32", [&](int n) { return DeviceMergeSort::SortKeysCopy(storage, bytes, a, out, n, Less{}); }},
      {"merge sort low-entropy u32",
       [&](int n) { return DeviceMergeSort::SortKeysCopy(storage, bytes, sparse, out, n, Less{}); }},
  };
  unsigned* halves = randomWords(6);
  work["merge u32"] = [&, sortedFor = 0](int n) mutable {
    int half = n / 2;
    if (std::exchange(sortedFor, n) != n) {
      check(DeviceRadixSort::SortKeys(storage, bytes, a, halves, half));
      check(DeviceRadixSort::SortKeys(storage, bytes, b, halves + half, n - half));
    }
    return DeviceMerge::MergeKeys(storage, bytes, halves, half, halves + half, n - half, out, Less{});
  };
  for (bool skewed : {false, true}) {
    std::string shape = skewed ? "skewed" : "/256";
    work["segmented reduce " + shape] = [&, skewed](int n) {
      auto [count, offsets] = segmentsOf(n, skewed);
      return DeviceSegmentedReduce::Sum(storage, bytes, a, out, count, offsets, offsets + 1);
    };
    work["segmented sort " + shape] = [&, skewed](int n) {
      auto [count, offsets] = segmentsOf(n, skewed);
      return DeviceSegmentedSort::SortKeys(storage, bytes, a, out, n, count, offsets, offsets + 1);
    };
  }

  const char* separator = "";
  printf("{");
  for (int i = 1; i < argc; i++) {
    std::string name = argv[i];
    size_t space = name.rfind(' ');
    auto found = work.find(name.substr(0, space));
    if (found == work.end()) continue;
    int n = sizeIn(name.substr(space + 1));
    printf("%s\"%s\": [\"CUB\", %.5f]", separator, argv[i], measure([&] { check(found->second(n)); }));
    separator = ", ";
  }
  puts("}");
}
