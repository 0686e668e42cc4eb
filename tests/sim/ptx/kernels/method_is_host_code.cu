// launch: k<<<1, 32>>>(f32[64]=rand)
// expect: compile
struct Point { float x, y; float sum() const { return x + y; } };
__global__ void k(Point* p) { p[threadIdx.x].x = p[threadIdx.x].sum(); }  // fault
