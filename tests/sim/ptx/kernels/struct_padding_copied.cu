// launch: fill<<<1, 32>>>(i32[128]=zeros)
// expect: clean
struct __align__(16) Hit { float t; int id; float u; };
__global__ void fill(Hit* hits) {
    __shared__ Hit staged[32];
    int t = threadIdx.x;
    staged[t].t = t;
    staged[t].id = t;
    staged[t].u = 1;
    __syncthreads();
    hits[t] = staged[31 - t];
}
