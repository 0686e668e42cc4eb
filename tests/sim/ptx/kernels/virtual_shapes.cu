// launch: k<<<1, 32>>>(f32[32]=rand, f32[32])
// expect: clean
struct Shape { __device__ virtual float area() const = 0; };
struct Square : Shape { float s; __device__ Square(float s) : s(s) {} __device__ float area() const override { return s * s; } };
struct Disc : Shape { float r; __device__ Disc(float r) : r(r) {} __device__ float area() const override { return 3 * r * r; } };
__global__ void k(const float* in, float* out) {
    Square a(in[threadIdx.x]);
    Disc b(in[threadIdx.x]);
    const Shape* shape = in[threadIdx.x] > 0 ? (const Shape*)&a : &b;
    out[threadIdx.x] = shape->area();
}
