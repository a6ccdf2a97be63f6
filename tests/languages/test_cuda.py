import pytest

from tests.support.markers import check_callers, check_outline

KERNELS = """
    #- kernels.cuh
    static __device__ __forceinline__ int blocks(int n) { return n; }
    //                                    ^ {blocks}
    template <typename T>
    __global__ void __launch_bounds__(256, max(1, 2)) scale(T* __restrict__ values) {}
    //                                                ^ {scale}
    __global__ void scale(int a, int b) {}
    #- run.cu
    #include "kernels.cuh"
    void run(float* values) {
        scale<float><<<blocks(4),
        // ^ {launch}
        //             ^ {inside}
                       32>>>(values);
        scale <<< 1, 32 >>> (1, 2);
    }
"""


@pytest.mark.parametrize(("target", "caller"), [("scale", "launch"), ("blocks", "inside")])
def test_a_launch_calls_its_kernel_and_what_its_configuration_calls(target, caller):
    marked = KERNELS.replace(f"{{{target}}}", "target").replace(f"{{{caller}}}", "caller high")
    check_callers("\n".join(line for line in marked.split("\n") if "^ {" not in line))


def test_outline():
    source = """
        __constant__ float weights[4];
        struct __align__(16) Pair {
            __host__ __device__ Pair() {}
        };
        __global__ void sum() { extern __shared__ float row[]; }
    """
    check_outline("a.cu", source, "weights#variable 1\nPair#class 2\nPair.Pair#method 3\nsum#function 5")
