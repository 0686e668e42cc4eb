// launch: k<<<1, 32>>>(i32[128])
// expect: uninitialized
struct __align__(16) Hit { float t; int id; float u; };
__global__ void k(Hit* hits) {
    __shared__ Hit staged[32];
    if (threadIdx.x < 31) staged[threadIdx.x] = {1, 2, 3};
    __syncthreads();
    hits[threadIdx.x] = staged[31 - threadIdx.x];  // fault
}
