// launch: k<<<1, 32>>>(f32[32])
// expect: clean
constexpr float SCALE = 2.5f;
const int N = 1 << 5, M = N / 2;
static const size_t BYTES = N * sizeof(float);
const double HALF = 0.5;
__device__ const float w[] = {1, 2, 3};
typedef float real;
__global__ void k(real* out) { out[threadIdx.x] = SCALE * w[threadIdx.x % 3] + M + BYTES * HALF; }
