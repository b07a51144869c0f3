// The ways to read a call as a pipeline or list, which rules with an operator are matched against.
import type { Unit } from "../shell/unit.ts";
import type { Wrappers } from "../shell/wrappers.ts";
import type { Link } from "./rules/chain-rules.ts";
import { plainSpelling, textOf, undisguised } from "./spellings.ts";

/** Adds the innermost commands of a unit, in order. The first is joined as the unit is. */
function addLinks(links: Link[], { args, inner }: Unit, joinedBy: Link["joinedBy"], wrappers: Wrappers): void {
  if (inner.length === 0) links.push({ joinedBy, text: textOf(undisguised(args, wrappers)) });
  for (const unit of inner) addLinks(links, unit, unit === inner[0] ? joinedBy : unit.joinedBy, wrappers);
}

/** By its plain commands, by the innermost ones, and with their prefixes, as far as these differ. */
export function chainReadings(units: readonly Unit[], wrappers: Wrappers): Link[][] {
  const outer = units.map((unit) => ({ joinedBy: unit.joinedBy, text: plainSpelling(unit) }));
  const inner: Link[] = [];
  for (const unit of units) addLinks(inner, unit, unit.joinedBy, wrappers);
  const isSame = outer.length === inner.length && outer.every((link, index) => link.text === inner[index]?.text);
  const readings = isSame ? [outer] : [outer, inner];
  if (units.some(({ prefixed }) => prefixed.length > 0))
    readings.push(units.map(({ joinedBy, prefixed, args }) => ({ joinedBy, text: textOf(prefixed[0] ?? args) })));
  return readings;
}
