// launch: k<<<1, 32>>>(f32[32])
// expect: clean
#define HD __host__ __device__
#define INL HD inline
INL float sq(float x) { return x * x; }
__global__ void k(float* x) { x[threadIdx.x] = sq(threadIdx.x); }
