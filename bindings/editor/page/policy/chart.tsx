// Decisions by day, stacked by who settled them.
import type { Source } from "../../../gate/outcome.ts";
import { number } from "../ui/parts.tsx";
import type { Day } from "./days.ts";

const SOURCES = Object.entries({
  policy: "policy",
  "session-grant": "grant",
  cache: "cache",
  classifier: "classifier",
  reviewer: "reviewer",
  human: "you",
  "circuit-breaker": "breaker",
} satisfies Record<Source, string>);

const DAY_FORMAT = new Intl.DateTimeFormat("en", { month: "short", day: "numeric" });

const dayName = ({ date }: Day) => DAY_FORMAT.format(date);
const sum = (counts: Iterable<number>) => [...counts].reduce((total, count) => total + count, 0);

function describeDay(day: Day): string {
  const counts = SOURCES.flatMap(([source, name]) =>
    day.sources.has(source) ? `${name} ${day.sources.get(source)}` : [],
  );
  return `${dayName(day)}: ${counts.join(", ") || "no calls"}`;
}

export function Chart({ days }: { days: readonly Day[] }) {
  const most = Math.max(...days.map(({ sources }) => sum(sources.values())));
  const totalOf = (source: string) => sum(days.map(({ sources }) => sources.get(source) ?? 0));
  const present = SOURCES.filter(([source]) => totalOf(source) > 0);
  return (
    <figure class="chart">
      <div class="bars">
        {days.map((day) => (
          <div key={day.date.getTime()} role="img" title={describeDay(day)}>
            {present.map(([source]) => (
              <i
                key={source}
                data-source={source}
                style={{ height: `${(100 * (day.sources.get(source) ?? 0)) / most}%` }}
              />
            ))}
          </div>
        ))}
      </div>
      <figcaption>
        <span>{dayName(days[0] as Day)}</span>
        <ul>
          {present.map(([source, name]) => (
            <li key={source}>
              <i data-source={source} /> {name} {number(totalOf(source))}
            </li>
          ))}
        </ul>
        <span>{dayName(days.at(-1) as Day)}</span>
      </figcaption>
    </figure>
  );
}
