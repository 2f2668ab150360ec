// Operations across the symbols that have a value at one moment. A moment is a
// Segment of the second operand, which lists places in a row.

FN void sift_down(GLOBAL real *heap, i64 parent, i64 n) {
  real x = heap[parent];
  for (i64 child; (child = 2 * parent + 1) < n; parent = child) {
    if (child + 1 < n && heap[child + 1] > heap[child]) child++;
    if (heap[child] <= x) break;
    heap[parent] = heap[child];
  }
  heap[parent] = x;
}

// A heap sort needs neither recursion nor room of its own, which a GPU thread lacks.
FN void sort(GLOBAL real *values, i64 n) {
  for (i64 i = n / 2; i-- > 0;) sift_down(values, i, n);
  while (n-- > 1) {
    real top = values[0];
    values[0] = values[n], values[n] = top;
    sift_down(values, 0, n);
  }
}

// count_below counts the sorted values under x, or with or_equal, up to x.
FN i64 count_below(GLOBAL const real *sorted, i64 n, real x, int or_equal) {
  i64 low = 0;
  while (low < n) {
    i64 middle = (low + n) / 2;
    if (sorted[middle] < x || (or_equal && sorted[middle] == x))
      low = middle + 1;
    else
      n = middle;
  }
  return low;
}

FN void cross_section_item(Launch l, i64 part, i64 task) {
  Segment moment = segment_of(l, part);
  GLOBAL const real *x = reals_in(l, 0, task, 0);
  GLOBAL const int *places = (GLOBAL const int *)input(l, 1, task) + moment.start;
  GLOBAL real *out = reals_out(l, 0, task, 0), *values = reals_out(l, 1, task, moment.start);
  i64 op = l.args->op, n = 0;
  for (i64 i = 0; i < moment.bars; i++)
    if (is_defined(x[places[i]])) values[n++] = x[places[i]];

  if (op == OP_RANK) {
    sort(values, n);
    for (i64 i = 0; i < moment.bars; i++) {
      real v = x[places[i]];
      i64 twice_rank = count_below(values, n, v, 0) + count_below(values, n, v, 1) + 1;
      out[places[i]] = is_defined(v) ? (real)twice_rank / (real)(2 * n) : NOT_A_NUMBER;
    }
    return;
  }

  // Measured from one of the values, equal values have a deviation of exactly 0.
  real base = n ? values[0] : 0, mean = 0, squares = 0;
  for (i64 i = 0; i < n; i++) mean += values[i] - base;
  mean /= (real)n;
  for (i64 i = 0; i < n; i++) squares += (values[i] - base - mean) * (values[i] - base - mean);
  real scale = op == OP_STANDARDIZE ? finite_or_nan(root(squares / (real)n)) : 1;
  for (i64 i = 0; i < moment.bars; i++) out[places[i]] = finite_or_nan((x[places[i]] - base - mean) / scale);
}
