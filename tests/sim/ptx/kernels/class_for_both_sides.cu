// launch: k<<<1, 32>>>(f32[64]=rand)
// expect: clean
#include <iostream>
#include <vector>
#define HD __host__ __device__
template <typename T = float> class Pair {
  public:
    Pair() = default;
    explicit Pair(const std::vector<T>& v) : a{v[0]}, b{v[1]} {}
    HD Pair(T a, T b) : a{a}, b{b} {}
    HD Pair& operator+=(const Pair& o) { a += o.a; b += o.b; return *this; }
    bool operator==(const Pair& o) const { return a == o.a; }
    HD T operator()(int i) const { return i ? b : a; }
    static constexpr int size() { return 2; }
    void show(std::ostream& out) const;
    __device__ T sum() const;
    static_assert(sizeof(T) == 4, "");
  private:
    T a = T(0), b{};
};
template <typename T> void Pair<T>::show(std::ostream& out) const { out << a; }
template <typename T> __device__ T Pair<T>::sum() const { return a + b; }
struct Table { float (*f)(float); int rows[sizeof(int)]; enum { A = 1, B } e; struct { int z; } inner; };
__global__ void k(Pair<>* p) { Table t; t.rows[0] = t.inner.z = 1; p[threadIdx.x] += Pair<>(p[threadIdx.x].sum(), p[threadIdx.x](1) * Pair<>::size() + t.rows[0]); }
