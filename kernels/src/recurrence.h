// Operations that carry a value from bar to bar. A bar whose input is NaN
// gives NaN and leaves that value as it was.

// smooth passes over `skip` values, starts at the mean of the next n, and then
// moves by alpha of the way to each new value.
FN void smooth(GLOBAL real *out, GLOBAL const real *x, i64 bars, i64 n, real alpha, i64 skip) {
  i64 t = 0;
  real base = 0, level = 0;
  for (i64 seen = -skip; t < bars && seen < n; t++) {
    out[t] = NOT_A_NUMBER;
    if (!is_defined(x[t]) || ++seen <= 0) continue;
    if (seen == 1) base = x[t];
    level += x[t] - base;
    if (seen == n) out[t] = level = finite_or_nan(base + level / (real)n);
  }
  for (; t < bars; t++) {
    if (is_defined(x[t])) level = alpha == 1 ? x[t] : level + (x[t] - level) * alpha;
    out[t] = finite_or_nan(level) + x[t] * 0;
  }
}

// wilder_sum adds up n - 1 values, and from then on drops 1/n of the sum before each.
FN void wilder_sum(GLOBAL real *out, GLOBAL const real *x, i64 bars, i64 n) {
  real sum = 0, kept = 1 - 1 / (real)n;
  for (i64 t = 0, seen = 0; t < bars; t++) {
    if (is_defined(x[t])) sum = (++seen >= n ? sum * kept : sum) + x[t];
    out[t] = is_defined(x[t]) && seen >= n ? finite_or_nan(sum) : NOT_A_NUMBER;
  }
}

FN void accumulate(GLOBAL real *out, GLOBAL const real *x, i64 bars) {
  real sum = 0;
  for (i64 t = 0; t < bars; t++) {
    out[t] = finite_or_nan(sum + x[t]);
    if (is_defined(x[t])) sum += x[t];
  }
}

FN void previous(GLOBAL real *out, GLOBAL const real *x, i64 bars) {
  real last = NOT_A_NUMBER;
  for (i64 t = 0; t < bars; t++) {
    out[t] = is_defined(x[t]) ? last : NOT_A_NUMBER;
    if (is_defined(x[t])) last = x[t];
  }
}

FN void recurrence_item(Launch l, i64 part, i64 task) {
  Segment s = segment_of(l, part);
  GLOBAL const real *x = reals_in(l, 0, task, s.start);
  GLOBAL real *out = reals_out(l, 0, task, s.start);
  switch (l.args->op) {
  case OP_SMOOTH: smooth(out, x, s.bars, count(l, 1, task), number(l, 2, task), count(l, 3, task)); break;
  case OP_WILDER_SUM: wilder_sum(out, x, s.bars, count(l, 1, task)); break;
  case OP_ACCUMULATE: accumulate(out, x, s.bars); break;
  default: previous(out, x, s.bars);
  }
  pad(out, s.bars);
}
