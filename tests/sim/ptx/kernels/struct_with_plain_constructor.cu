// launch: k<<<1, 32>>>(f32[64]=rand)
// expect: clean
struct Point { float x, y; Point() : x(0), y(0) {} float sum() const { return x + y; } };
__global__ void k(Point* p) { p[threadIdx.x].x += p[threadIdx.x].y; }
