// Operations that give each bar a value from one bar of their operands.

FN lane arithmetic(i64 op, lane a, lane b) {
  lane x = a;
  switch (op) {
  case OP_ADD: x = a + b; break;
  case OP_SUB: x = a - b; break;
  case OP_MUL: x = a * b; break;
  case OP_DIV: x = a / b; break;
  case OP_ABS: x = choose(a < splat(0), -a, a); break;
  // A NaN in b wins the choice, and one in a comes through the product.
  case OP_GREATER: x = choose(a > b, a, b) + a * splat(0); break;
  case OP_LESSER: x = choose(a < b, a, b) + a * splat(0); break;
  }
  return x + x * splat(0); // an infinity becomes NaN
}

FN real one_at_a_time(i64 op, real a, real b) {
  switch (op) {
  case OP_FLOOR: return round_down(a);
  case OP_SQRT: return root(a);
  case OP_LOG: return logarithm(a);
  case OP_EXP: return exponential(a);
  default: return power(a, b);
  }
}

FN void elementwise_item(Launch l, i64 part, i64 task) {
  Span s = span_of(l, part);
  GLOBAL real *out = reals_out(l, 0, task, s.start);
  i64 op = l.args->op, end = padded(s.to);
#define EACH_VECTOR for (i64 t = s.from; t < end; t += LANES)

  if (op == OP_SELECT) {
    GLOBAL const word *condition = bits_in(l, 0, task, s.start);
    Source yes = source(l, 1, task, s.start), no = source(l, 2, task, s.start);
    EACH_VECTOR {
      mask chosen = unpack(condition[t / WORD_BARS] >> (t % WORD_BARS));
      store(out + t, choose(chosen, lanes_at(yes, t), lanes_at(no, t)));
    }
  } else if (op == OP_SHIFT) {
    GLOBAL const real *x = reals_in(l, 0, task, s.start);
    i64 n = count(l, 1, task);
    EACH_VECTOR {
      if (t >= n)
        store(out + t, load(x + t - n));
      else
        EACH_LANE(i) out[t + i] = t + i >= n ? x[t + i - n] : NOT_A_NUMBER;
    }
  } else if (op == OP_GATHER) {
    GLOBAL const real *x = reals_in(l, 0, task, 0);
    GLOBAL const int *from = (GLOBAL const int *)input(l, 1, task) + s.start;
    EACH_VECTOR EACH_LANE(i) out[t + i] = from[t + i] >= 0 ? x[from[t + i]] : NOT_A_NUMBER;
  } else if (op == OP_KEYS) {
    GLOBAL const real *x = reals_in(l, 0, task, s.start);
    // Each row has its own key for NaN, so that two warm-ups are not taken for a tie.
    int undefined = 0x3fffffff - (int)((l.args->out[0].first + task * l.args->out[0].step) / WORD_BARS & 0xfffff);
    for (i64 t = s.from; t < end; t += WORD_BARS) {
      GLOBAL Keys *block = (GLOBAL Keys *)output(l, 0, task) + (s.start + t) / WORD_BARS;
      word defined = 0;
      for (int k = 0; k < WORD_BARS; k += LANES) defined |= pack(load(x + t + k) == load(x + t + k)) << k;
      for (int k = lane_index(); k < WORD_BARS; k += THREADS_PER_ITEM) block->keys[k] = key_of(x[t + k], undefined);
      if (lane_index() == 0) block->defined = defined;
    }
  } else {
    Source a = source(l, 0, task, s.start), b = source(l, 1, task, s.start);
    // A loop for each operation keeps the choice out of it.
#define ARITHMETIC(OP) \
  case OP: EACH_VECTOR store(out + t, arithmetic(OP, lanes_at(a, t), lanes_at(b, t))); break;
    switch (op) {
      ARITHMETIC(OP_COPY)
      ARITHMETIC(OP_ADD)
      ARITHMETIC(OP_SUB)
      ARITHMETIC(OP_MUL)
      ARITHMETIC(OP_DIV)
      ARITHMETIC(OP_ABS)
      ARITHMETIC(OP_GREATER)
      ARITHMETIC(OP_LESSER)
    default: EACH_VECTOR EACH_LANE(i) out[t + i] = one_at_a_time(op, value_at(a, t + i), value_at(b, t + i));
    }
#undef ARITHMETIC
  }
#undef EACH_VECTOR
}
