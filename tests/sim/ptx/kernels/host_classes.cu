// launch: add<<<1, 32>>>(f32[32]=rand, 32)
// expect: clean
#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>
#include <cuda_runtime.h>
using std::vector;
using Clock = std::chrono::steady_clock;
#define CHECK(call) do { cudaError_t e = (call); \
    if (e != cudaSuccess) { fprintf(stderr, "%s {", cudaGetErrorString(e)); exit(1); } } while (0)
class Timer {
    cudaEvent_t a, b;
  public:
    Timer() { cudaEventCreate(&a); }
    float stop();
};
float Timer::stop() { return 0; }
template <class T> struct DeviceBuffer { T* p; DeviceBuffer(size_t n) { CHECK(cudaMalloc(&p, n)); } ~DeviceBuffer() { cudaFree(p); } };
namespace { std::string name = "add"; int failures = 0; void log(const std::string& s) { puts(s.c_str()); } }
enum class Mode { Fast, Slow };
static const int BLOCK = 32;
const dim3 threads(32, 1);
float host_data[1024];
__global__ void add(float*, int);
int main(int argc, char** argv) try { DeviceBuffer<float> d(32); add<<<1, BLOCK>>>(d.p, 32); return 0; } catch (...) { return 1; }
__global__ void add(float* x, int n) { __shared__ float s[BLOCK]; s[threadIdx.x] = x[threadIdx.x]; __syncthreads(); x[threadIdx.x] += s[0]; }
