/**
 * The built-ins that work lane by lane, written in OpenCL C for one scalar type `T`. `S` and `U` are the signed and
 * unsigned integers of its size. A definition's name starts with an underscore, so that calls find the built-in for
 * their own types. `__op_name` is an operation of the IR.
 */
const direct = (names: string, params: string) =>
  names.split(' ').map((name) => `T _${name}(${params.replace(/\w/g, 'T $&')}) { return __op_${name}(${params}); }`);

const aliases = (prefix: string, names: string, params: string) =>
  names
    .split(' ')
    .map((name) => `T _${prefix}${name}(${params.replace(/\w/g, 'T $&')}) { return ${name}(${params}); }`);

const SHARED = `
T _clamp(T x, T low, T high) { return min(max(x, low), high); }
T _bitselect(T a, T b, T c) { return AS_T((U)((AS_U(a) & ~AS_U(c)) | (AS_U(b) & AS_U(c)))); }`;

/** Also given: `FRACTION`, the number of stored fraction bits, and `BIAS`, that of the exponent. */
export const FLOAT_LIBRARY = `${SHARED}
${direct('exp expm1 log log1p log2 log10 cbrt sqrt erf floor ceil trunc', 'x').join('\n')}
${direct('sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh', 'x').join('\n')}
${direct('atan2 hypot fmod', 'x, y').join('\n')}
${aliases('half_', 'cos exp exp2 exp10 log log2 log10 rsqrt sin sqrt tan', 'x').join('\n')}
#define SIGN ((U)1 << (BITS - 1))
#define PI ((T)M_PI)
#define TWO_TO(n) AS_T((U)((n) + BIAS) << FRACTION)

T _fabs(T x) { return __op_abs(x); }
T _rint(T x) { return __op_roundEven(x); }
T _fma(T x, T y, T z) { return __op_fma(x, y, z); }
T _mad(T x, T y, T z) { return __op_fma(x, y, z); }
T _min(T x, T y) { return y < x ? y : x; }
T _max(T x, T y) { return x < y ? y : x; }
T _fmin(T x, T y) { bool isMissing = isnan(x); return y < x || isMissing ? y : x; }
T _fmax(T x, T y) { bool isMissing = isnan(x); return x < y || isMissing ? y : x; }
T _minmag(T x, T y) { return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y); }
T _maxmag(T x, T y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }
T _fdim(T x, T y) { return x <= y ? 0 : x - y; }
T _copysign(T x, T y) { return AS_T((AS_U(x) & ~SIGN) | (AS_U(y) & SIGN)); }
T _round(T x) { T whole = trunc(x); return fabs(x - whole) >= 0.5f ? whole + copysign((T)1, x) : whole; }
T _sign(T x) { return isnan(x) ? 0 : x == 0 ? x : copysign((T)1, x); }
T _mix(T x, T y, T a) { return x + (y - x) * a; }
T _step(T edge, T x) { return x < edge ? 0 : 1; }
T _smoothstep(T low, T high, T x) { T t = clamp((x - low) / (high - low), (T)0, (T)1); return t * t * (3 - 2 * t); }
T _degrees(T x) { return x * (T)(180 / M_PI); }
T _radians(T x) { return x * (T)(M_PI / 180); }

bool _isnan(T x) { return __op_isNaN(x); }
bool _isinf(T x) { return (AS_U(x) & ~SIGN) == AS_U((T)INFINITY); }
bool _isfinite(T x) { return (AS_U(x) & ~SIGN) < AS_U((T)INFINITY); }
bool _isnormal(T x) { return isfinite(x) && (AS_U(x) & ~SIGN) >> FRACTION; }
bool _signbit(T x) { return AS_U(x) & SIGN; }
bool _isequal(T x, T y) { return x == y; }
bool _isnotequal(T x, T y) { return x != y; }
bool _isgreater(T x, T y) { return x > y; }
bool _isgreaterequal(T x, T y) { return x >= y; }
bool _isless(T x, T y) { return x < y; }
bool _islessequal(T x, T y) { return x <= y; }
bool _islessgreater(T x, T y) { return x < y || y < x; }
bool _isordered(T x, T y) { return !isnan(x) && !isnan(y); }
bool _isunordered(T x, T y) { return isnan(x) || isnan(y); }

T _ldexp(T x, int n) {
  n = clamp(n, -3 * (BIAS - 1), 3 * (BIAS - 1));
  // The last factor is the largest, so that a subnormal result is rounded once.
  int last = clamp(n, 1 - BIAS, BIAS), middle = (n - last) / 2;
  return x * TWO_TO(n - last - middle) * TWO_TO(middle) * TWO_TO(last);
}
int _ilogb(T x) {
  U bits = AS_U(x) & ~SIGN;
  int exponent = bits >> FRACTION ? (int)(bits >> FRACTION) - BIAS : BITS - (int)clz(bits) - FRACTION - BIAS;
  return bits == 0 ? FP_ILOGB0 : isfinite(x) ? exponent : INT_MAX;
}
T _logb(T x) { return x == 0 ? -INFINITY : isfinite(x) ? (T)ilogb(x) : fabs(x); }
T _frexp(T x, int *exponent) { int n = x != 0 && isfinite(x) ? ilogb(x) + 1 : 0; *exponent = n; return ldexp(x, -n); }
T _modf(T x, T *whole) { *whole = trunc(x); return copysign(isinf(x) ? 0 : x - trunc(x), x); }
T _fract(T x, T *whole) {
  *whole = floor(x);
  return isinf(x) ? copysign((T)0, x) : min(x - floor(x), AS_T(AS_U((T)1) - 1));
}
T _nextafter(T x, T y) {
  T stepped = x == 0 ? copysign(AS_T((U)1), y) : AS_T((x < y) == (x > 0) ? AS_U(x) + 1 : AS_U(x) - 1);
  return isunordered(x, y) ? NAN : x == y ? y : stepped;
}
T _remquo(T x, T y, int *quotient) {
  T divisor = fabs(y), reduced = fmod(fabs(x), 128 * divisor), rest = fmod(reduced, divisor);
  int low = rint((reduced - rest) / divisor);
  bool isPastHalf = rest > divisor - rest || (rest == divisor - rest && (low & 1));
  *quotient = (signbit(x) == signbit(y) ? 1 : -1) * ((low + isPastHalf) & 127);
  return copysign((T)1, x) * (isPastHalf ? rest - divisor : rest);
}
T _remainder(T x, T y) { int quotient; return remquo(x, y, &quotient); }

T _rsqrt(T x) { return 1 / sqrt(x); }
T _pow(T x, T y) { return y == 2 ? x * x : x == 1 || (x == -1 && isinf(y)) ? 1 : __op_pow(x, y); }
T _powr(T x, T y) { return x < 0 ? NAN : pow(fabs(x), y); }
T _pown(T x, int n) { T power = pow(fabs(x), (T)n); return n & 1 ? copysign(power, x) : power; }
T _rootn(T x, int n) {
  T root = pow((double)fabs(x), 1.0 / n);
  return n == 0 || (x < 0 && !(n & 1)) ? NAN : n & 1 ? copysign(root, x) : root;
}
T _exp2(T x) {
  T bounded = clamp(x, (T)(-2 * BIAS), (T)(2 * BIAS)), whole = rint(bounded);
  return ldexp(exp((bounded - whole) * (T)M_LN2), (int)whole);
}
T _exp10(T x) { return __op_pow((T)10, x); }
T _sincos(T x, T *cosine) { *cosine = cos(x); return sin(x); }
T _sinpi(T x) { T r = x - 2 * rint(x / 2); return sin(PI * (fabs(r) > 0.5f ? copysign((T)1, r) - r : r)); }
T _cospi(T x) { return sin(PI * (0.5f - fabs(x - 2 * rint(x / 2)))); }
T _tanpi(T x) { return sinpi(x) / cospi(x); }
T _asinpi(T x) { return asin(x) / PI; }
T _acospi(T x) { return acos(x) / PI; }
T _atanpi(T x) { return atan(x) / PI; }
T _atan2pi(T y, T x) { return atan2(y, x) / PI; }
T _erfc(T x) {
  if (!(x >= 1)) return 1 - erf(x);
  if (x > 28) return 0;
  // Laplace's continued fraction.
  T tail = x, square = x * x;
  for (int k = 12 + (int)((BITS == 32 ? 48 : 240) / square); k > 0; k--) tail = x + (T)k / 2 / tail;
  return exp(-square) * (1 - fma(x, x, -square)) / tail * (T)(M_2_SQRTPI / 2);
}
// Stirling's series, after the recurrence has moved the argument past 15; for negative ones, Euler's reflection.
#define STIRLING(argument) \\
  double z = argument, product = 1; \\
  for (; z < 15; z++) product *= z; \\
  double r = 1 / (z * z); \\
  double series = (1 / 12. - r * (1 / 360. - r * (1 / 1260. - r * (1 / 1680. - r * (1 / 1188. - r * 691 / 360360))))) / z
T _tgamma(T x) {
  STIRLING(fmin(x < 0 ? 1.0 - x : x, 200.0));
  double root = pow(z, z / 2 - 0.25), gamma = root * exp(series) / exp(z) * 2.5066282746310007 / product * root;
  return isnan(x) || (x < 0 && x == floor(x)) ? NAN : x < 0 ? M_PI / (sinpi((double)x) * gamma) : gamma;
}
T _lgamma(T x) {
  STIRLING(x < 0 ? 1.0 - x : x);
  double logarithm = (z - 0.5) * log(z) - z + 0.9189385332046728 + series - log(fabs(product));
  return x == 1 || x == 2 ? 0 : isinf(x) ? INFINITY : x < 0 ? log(M_PI / fabs(sinpi((double)x))) - logarithm : logarithm;
}
T _lgamma_r(T x, int *sign) { *sign = signbit(x) && sinpi(x) <= 0 ? -1 : 1; return lgamma(x); }

T _half_recip(T x) { return 1 / x; }
T _half_divide(T x, T y) { return x / y; }
T _half_powr(T x, T y) { return powr(x, y); }
#define FAST(name, exact, ...) (BITS == 32 ? __op_fast##name(__VA_ARGS__) : exact)
T _native_sin(T x) { return FAST(Sin, sin(x), (float)x); }
T _native_cos(T x) { return FAST(Cos, cos(x), (float)x); }
T _native_exp2(T x) { return FAST(Exp2, exp2(x), (float)x); }
T _native_log2(T x) { return FAST(Log2, log2(x), (float)x); }
T _native_sqrt(T x) { return FAST(Sqrt, sqrt(x), (float)x); }
T _native_rsqrt(T x) { return FAST(Rsqrt, rsqrt(x), (float)x); }
T _native_divide(T x, T y) { return FAST(Div, x / y, (float)x, (float)y); }
T _native_recip(T x) { return native_divide((T)1, x); }
T _native_tan(T x) { return native_divide(native_sin(x), native_cos(x)); }
T _native_exp(T x) { return native_exp2(x * (T)M_LOG2E); }
T _native_exp10(T x) { return native_exp2(x * (T)(M_LN10 / M_LN2)); }
T _native_log(T x) { return native_log2(x) * (T)M_LN2; }
T _native_log10(T x) { return native_log2(x) * (T)(M_LN2 / M_LN10); }
T _native_powr(T x, T y) { return native_exp2(y * native_log2(x)); }
`;

/** Also given: `MIN` and `MAX`; `W`, the integer of twice the size; and `F`, the float of the same size. */
export const INTEGER_LIBRARY = `${SHARED}
T _min(T x, T y) { return __op_min(x, y); }
T _max(T x, T y) { return __op_max(x, y); }
U _abs(T x) { return MIN < 0 ? __op_abs((S)x) : x; }
U _abs_diff(T x, T y) { return x > y ? (U)x - (U)y : (U)y - (U)x; }
T _hadd(T x, T y) { return (x >> 1) + (y >> 1) + (x & y & 1); }
T _rhadd(T x, T y) { return (x >> 1) + (y >> 1) + ((x | y) & 1); }
T _add_sat(T x, T y) { T sum = x + y; return y < 0 ? (sum > x ? MIN : sum) : sum < x ? MAX : sum; }
T _sub_sat(T x, T y) { T rest = x - y; return y < 0 ? (rest < x ? MAX : rest) : rest > x ? MIN : rest; }
T _mul_hi(T x, T y) { return BITS < 32 ? x * y >> BITS : __op_mulHi(x, y); }
T _mad_hi(T x, T y, T z) { return mul_hi(x, y) + z; }
T _mad_sat(T x, T y, T z) {
  U product = x * y, low = product + z;
  T high = mul_hi(x, y) + (low < product) - (z < 0);
  return high == ((T)low < 0 ? -1 : 0) ? (T)low : high < 0 ? MIN : MAX;
}
T _mul24(T x, T y) { return x * y; }
T _mad24(T x, T y, T z) { return x * y + z; }
T _clz(T x) { return __op_clz((U)x) - (BITS < 32 ? 32 - BITS : 0); }
T _ctz(T x) { return min(__op_ctz((U)x), BITS); }
T _popcount(T x) { return __op_popcount((U)x); }
T _rotate(T x, T n) { return (U)x << (n & (BITS - 1)) | (U)x >> (-n & (BITS - 1)); }
F _nan(T code) { return NAN; }
W _upsample(T high, U low) { return (W)high << BITS | low; }
`;
