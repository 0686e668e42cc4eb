// launch: k<<<1, 32>>>(f32[32]=rand)
// expect: clean
#include <iostream>
#include <cmath>
struct Vec {
    float x, y;
    __host__ __device__ Vec(float x, float y) : x(x), y(y) {}
    __host__ __device__ float length() const { return sqrtf(x * x + y * y); }
    void print() const { std::cout << x << ' ' << y << '\n'; }
    friend std::ostream& operator<<(std::ostream& out, const Vec& v) { return out << v.x; }
};
__global__ void k(float* x) { x[threadIdx.x] = Vec(x[threadIdx.x], 1).length(); }
int main() { Vec(1, 2).print(); }
