// launch: k<<<1, 32>>>(f32[32])
// expect: uninitialized
struct __align__(16) Hit { float t; int id; float u; };
__global__ void k(float* out) {
    __shared__ Hit staged[32], copy[32];
    staged[threadIdx.x].t = 1;
    staged[threadIdx.x].id = 1;
    __syncthreads();
    copy[threadIdx.x] = staged[31 - threadIdx.x];  // fault
    __syncthreads();
    out[threadIdx.x] = copy[31 - threadIdx.x].u;
}
