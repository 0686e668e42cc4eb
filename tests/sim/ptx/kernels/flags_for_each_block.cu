// launch: k<<<8, 32>>>(i32[8], i32[8]=zeros, i32[1])
// expect: clean
#include <cuda/atomic>
__global__ void k(int* parts, int* done, int* out) {
    using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;
    int t = threadIdx.x;
    if (t == 0) {
        parts[blockIdx.x] = blockIdx.x * 5;
        Flag(done[blockIdx.x]).store(1, cuda::memory_order_release);
    }
    if (blockIdx.x) return;
    while (!__all_sync(~0u, t >= 8 || Flag(done[t]).load(cuda::memory_order_acquire) == 1)) {}
    int sum = __reduce_add_sync(~0u, t < 8 ? parts[t] : 0);
    if (t == 0) *out = sum;
}
