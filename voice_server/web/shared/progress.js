// Charts of the `calls` from /learners/{id}/progress.
import { h, svg } from "./dom.js";
import { empty, section } from "./widgets.js";
import { LEVELS, day, rounded } from "./words.js";

const LATEST_CALLS = 20;
const [WIDTH, HEIGHT, LEFT, TOP, FLOOR] = [300, 160, 30, 10, 135];

export function progressView(allCalls) {
  const calls = allCalls.slice(-LATEST_CALLS);
  if (!calls.length)
    return h(
      "div.card",
      empty("chart", "No progress to show yet", "Charts appear after the first call."),
    );
  const mistakes = (call) =>
    Object.values(call.errors_per_100_words).reduce((sum, rate) => sum + rate, 0);
  return h(
    "div.grid",
    levelChart(calls.filter((call) => call.level.score)),
    barChart("Words in each call", calls, (call) => call.words),
    barChart("Minutes spoken", calls, (call) => call.minutes_spoken),
    barChart("Mistakes in 100 words", calls, mistakes),
  );
}

function levelChart(calls) {
  if (!calls.length) return section("Level", h("p.muted", "A level needs a longer talk."));
  const y = (score) => height((score - 1) / 5);
  const points = calls.map(({ level }, index) => ({ ...level, x: across(index, calls) }));
  return chart("Level", calls, (call) => call.level.cefr, Object.keys(LEVELS), [
    points.map(
      ({ x, low, high }) => low && svg("line.range", { x1: x, x2: x, y1: y(low), y2: y(high) }),
    ),
    svg("polyline.trend", { points: points.map(({ x, score }) => `${x},${y(score)}`).join(" ") }),
    points.map(({ x, score }) => svg("circle.mark", { cx: x, cy: y(score), r: 4 })),
  ]);
}

function barChart(title, calls, valueOf) {
  const most = Math.max(...calls.map(valueOf));
  if (!most) return null;
  const step = 2 * 10 ** Math.floor(Math.log10(Math.max(1, most / 2)));
  const top = Math.ceil(most / step) * step;
  const width = Math.min(24, (0.7 * (WIDTH - LEFT)) / calls.length);
  const bar = (call, index) => {
    const y = height(valueOf(call) / top);
    return svg("rect.mark", {
      x: across(index, calls) - width / 2,
      y,
      width,
      height: FLOOR - y,
      rx: 4,
    });
  };
  return chart(title, calls, (call) => rounded(valueOf(call)), [0, top / 2, top], calls.map(bar));
}

const height = (share) => FLOOR - share * (FLOOR - TOP);
const across = (index, calls) => LEFT + ((index + 0.5) * (WIDTH - LEFT)) / calls.length;

function chart(title, calls, spoken, ticks, marks) {
  const rule = (tick, index) => {
    const y = height(index / (ticks.length - 1));
    return [
      svg("line.rule", { x1: LEFT, x2: WIDTH, y1: y, y2: y }),
      svg("text", { x: 0, y: y + 4 }, tick),
    ];
  };
  const label = `${title}. ${calls.map((call) => `${day(call.at)}: ${spoken(call)}`).join("; ")}`;
  const [first, last] = [day(calls[0].at), day(calls.at(-1).at)];
  return section(
    title,
    svg(
      "svg.chart",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      ticks.map(rule),
      marks,
      svg("text", { x: LEFT, y: HEIGHT - 5 }, first),
      last !== first && svg("text", { x: WIDTH, y: HEIGHT - 5, "text-anchor": "end" }, last),
    ),
  );
}
