// launch: count<<<4, 64>>>(i32[256]=rand, i32[2]=zeros)
// expect: clean
#include <cuda/atomic>
#include <cuda/std/limits>
__global__ void count(const int* in, int* out) {
    cuda::atomic_ref<int, cuda::thread_scope_device> total(out[0]), most(out[1]);
    int v = in[blockIdx.x * blockDim.x + threadIdx.x];
    total.fetch_add(v, cuda::memory_order_relaxed);
    most.fetch_max(v % cuda::std::numeric_limits<int>::max());
}
