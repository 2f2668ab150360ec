// The running sums of one account, and the metrics that they give.

#include "stretches.h"

typedef struct {
  Returns returns;
  real equity; // at the last close taken in
  real peak, worst; // the highest equity, and the least ratio of equity to the peak before it
  real profits, losses; // of trades; losses are negative
  i64 trades, wins, bars_held;
} Tally;

// mark takes in the equity at a close.
FN void mark(Tally *t, real equity) {
  t->returns = add_return(t->returns, equity / t->equity - 1);
  t->equity = equity;
  t->peak = greater(t->peak, equity);
  t->worst = lesser(t->worst, equity / t->peak);
}

FN void count_trade(Tally *t, real pnl, i64 bars_held) {
  real loss = lesser(pnl, 0);
  t->profits += pnl - loss;
  t->losses += loss;
  t->trades++;
  t->wins += pnl > 0;
  t->bars_held += bars_held;
}

FN real ratio(real top, real bottom) { return finite_or_nan(top / bottom); }

FN void write_metrics(GLOBAL real *out, Tally t, real cash, real bars, real periods_per_year) {
  Returns r = t.returns;
  real sum = r.gains + r.losses, mean = sum / bars, yearly = root(periods_per_year);
  real deviation = root(ratio(greater(r.gain_squares + r.loss_squares - sum * mean, 0), bars - 1));
  real growth = t.equity / cash, drawdown = 1 - t.worst;
  real cagr = growth > 0 ? exponential(logarithm(growth) * (periods_per_year / bars)) - 1 : -1;

  out[METRIC_FINAL_EQUITY] = finite_or_nan(t.equity);
  out[METRIC_TOTAL_RETURN] = finite_or_nan(growth - 1);
  out[METRIC_CAGR] = cagr;
  out[METRIC_VOLATILITY] = deviation * yearly;
  out[METRIC_SHARPE] = ratio(mean, deviation) * yearly;
  out[METRIC_SORTINO] = ratio(mean, root(r.loss_squares / bars)) * yearly;
  out[METRIC_MAX_DRAWDOWN] = drawdown;
  out[METRIC_CALMAR] = ratio(cagr, drawdown);
  out[METRIC_OMEGA] = ratio(r.gains, -r.losses);
  out[METRIC_TRADES] = (real)t.trades;
  out[METRIC_WIN_RATE] = ratio((real)t.wins, (real)t.trades);
  out[METRIC_PROFIT_FACTOR] = ratio(t.profits, -t.losses);
  out[METRIC_EXPOSURE] = (real)t.bars_held / bars;
}
