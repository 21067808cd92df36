/** The macros that OpenCL C 1.2 defines, on a device with doubles and 32-bit atomics. */
const MATHS = {
  E: Math.E,
  LOG2E: Math.LOG2E,
  LOG10E: Math.LOG10E,
  LN2: Math.LN2,
  LN10: Math.LN10,
  PI: Math.PI,
  PI_2: Math.PI / 2,
  PI_4: Math.PI / 4,
  '1_PI': 1 / Math.PI,
  '2_PI': 2 / Math.PI,
  '2_SQRTPI': 2 / Math.sqrt(Math.PI),
  SQRT2: Math.SQRT2,
  SQRT1_2: Math.SQRT1_2,
};

const FLOAT_LIMITS = {
  DIG: ['6', '15'],
  MANT_DIG: ['24', '53'],
  MAX_10_EXP: ['38', '308'],
  MAX_EXP: ['128', '1024'],
  MIN_10_EXP: ['(-37)', '(-307)'],
  MIN_EXP: ['(-125)', '(-1021)'],
  RADIX: ['2', '2'],
  MAX: ['0x1.fffffep127f', '0x1.fffffffffffffp1023'],
  MIN: ['0x1p-126f', '0x1p-1022'],
  EPSILON: ['0x1p-23f', '0x1p-52'],
};

const EXTENSIONS = [
  ...['fp64', 'byte_addressable_store'],
  ...['global', 'local'].flatMap((space) => [`${space}_int32_base_atomics`, `${space}_int32_extended_atomics`]),
];

const OTHERS = `
__OPENCL_VERSION__ 120
__OPENCL_C_VERSION__ 120
CL_VERSION_1_0 100
CL_VERSION_1_1 110
CL_VERSION_1_2 120
__ENDIAN_LITTLE__ 1
__kernel_exec(X, type) __kernel __attribute__((work_group_size_hint(X, 1, 1)))
NULL ((void*)0)
true 1
false 0
CLK_LOCAL_MEM_FENCE 1
CLK_GLOBAL_MEM_FENCE 2
CHAR_BIT 8
CHAR_MAX 127
CHAR_MIN (-128)
SCHAR_MAX 127
SCHAR_MIN (-128)
UCHAR_MAX 255
SHRT_MAX 32767
SHRT_MIN (-32768)
USHRT_MAX 65535
INT_MAX 2147483647
INT_MIN (-2147483647 - 1)
UINT_MAX 0xffffffffU
LONG_MAX 0x7fffffffffffffffL
LONG_MIN (-0x7fffffffffffffffL - 1)
ULONG_MAX 0xffffffffffffffffUL
MAXFLOAT 0x1.fffffep127f
HUGE_VALF (1.0f / 0.0f)
HUGE_VAL (1.0 / 0.0)
INFINITY (1.0f / 0.0f)
NAN (0.0f / 0.0f)
FP_ILOGB0 (-2147483647 - 1)
FP_ILOGBNAN 2147483647`;

/** Each as the text that follows `#define`. */
export const PREDEFINED: readonly string[] = [
  ...OTHERS.trim().split('\n'),
  ...EXTENSIONS.map((name) => `cl_khr_${name} 1`),
  ...Object.entries(MATHS).flatMap(([name, value]) => [`M_${name} ${value}`, `M_${name}_F ${value}f`]),
  ...Object.entries(FLOAT_LIMITS).flatMap(([name, [float, double]]) => [
    `FLT_${name} ${float}`,
    `DBL_${name} ${double}`,
  ]),
];
