// Sets of glob patterns. The patterns share one trie, which is run as an automaton: each character of the text is
// read once, and only the patterns that still fit cost anything.
import { casemap } from "util/casemap";
import { Char } from "./characters";
import { Address, Fold, Limit, Mark } from "./layout";
import { allocate, at, lane, setLane, spare } from "./memory";

class Node {
  /** One bit for each character that may lead on from here. */
  exits: u64;
  /** The step at which it last became active. 64 bits never wrap round to a stale one. */
  stamp: i64;
  point: i32;
  /** For each bit of `exits` in order, the first of the children that share it. */
  children: usize;
  nextSibling: usize;
  anyOne: usize;
  star: usize;
  firstMatch: usize;
}

class Match {
  lane: i32;
  value: i32;
  next: usize;
}

class GlobSet {
  root: usize;
  fold: i32;
  nodes: i32;
}

// Stars stay active to the end of the text; other nodes for one character.
let stars: usize = 0;
let starCount: i32 = 0;
let starExits: u64 = 0;
let upcoming: usize = 0;
let upcomingCount: i32 = 0;
let firstStep: i64 = 0;
let step: i64 = 0;

function nodeAt(address: usize): Node {
  return changetype<Node>(address);
}

function itemOf(list: usize, index: i32): usize {
  return load<usize>(list + ((<usize>index) << 2));
}

function setItem(list: usize, index: i32, node: usize): void {
  store<usize>(list + ((<usize>index) << 2), node);
}

function newNode(set: GlobSet): usize {
  set.nodes++;
  return allocate(offsetof<Node>());
}

function bitOf(point: i32): u64 {
  // Folding the high bits in keeps `.` and `/` apart from the lower-case letters.
  return (<u64>1) << (<u64>(point ^ ((point >> 1) & 32)));
}

function pointAt(index: i32, end: i32): i32 {
  const unit = at(index);
  if ((unit & 0xfc00) !== 0xd800 || index + 1 === end || (at(index + 1) & 0xfc00) !== 0xdc00) return unit;
  return 0x10000 + ((unit & 0x3ff) << 10) + (at(index + 1) & 0x3ff);
}

function folded(point: i32, fold: i32): i32 {
  if (fold & Fold.Slashes && point === Char.Backslash) return Char.Slash;
  if ((fold & Fold.Case) === 0) return point;
  if (point >= 128) return casemap(casemap(point, 1), 0);
  return <u32>(point - 65) < 26 ? point | 32 : point;
}

function slotOf(parent: Node, bit: u64): i32 {
  return <i32>popcnt(parent.exits & (bit - 1));
}

function childOf(parent: Node, point: i32, bit: u64): usize {
  if ((parent.exits & bit) === 0) return 0;
  let child = itemOf(parent.children, slotOf(parent, bit));
  while (child !== 0 && nodeAt(child).point !== point) child = nodeAt(child).nextSibling;
  return child;
}

function addExit(parent: Node, bit: u64): void {
  const count = <i32>popcnt(parent.exits);
  const slot = slotOf(parent, bit);
  const children = allocate((count + 1) << 2);
  for (let index = 0; index < count; index++)
    setItem(children, index < slot ? index : index + 1, itemOf(parent.children, index));
  parent.children = children;
  parent.exits |= bit;
}

function childFor(set: GlobSet, parent: Node, point: i32): usize {
  const bit = bitOf(point);
  let child = childOf(parent, point, bit);
  if (child !== 0) return child;
  if ((parent.exits & bit) === 0) addExit(parent, bit);
  child = newNode(set);
  nodeAt(child).point = point;
  nodeAt(child).nextSibling = itemOf(parent.children, slotOf(parent, bit));
  setItem(parent.children, slotOf(parent, bit), child);
  return child;
}

export function createGlobSet(fold: i32): usize {
  const set = changetype<GlobSet>(allocate(offsetof<GlobSet>()));
  set.fold = fold;
  set.root = newNode(set);
  return changetype<usize>(set);
}

/** Adds the pattern in the input. A match reports the highest value in each lane, so later rules get higher ones. */
export function addGlob(address: usize, length: i32, laneIndex: i32, value: i32): void {
  const set = changetype<GlobSet>(address);
  let node = nodeAt(set.root);
  for (let index = 0; index < length; index++) {
    const point = pointAt(index, length);
    if (point === Char.Question) {
      if (node.anyOne === 0) node.anyOne = newNode(set);
      node = nodeAt(node.anyOne);
    } else if (point !== Char.Star) {
      node = nodeAt(childFor(set, node, folded(point, set.fold)));
    } else if (index === 0 || at(index - 1) !== Char.Star) {
      if (node.star === 0) node.star = newNode(set);
      node = nodeAt(node.star);
    }
    if (point > 0xffff) index++;
  }
  const match = changetype<Match>(allocate(offsetof<Match>()));
  match.lane = laneIndex;
  match.value = value;
  match.next = node.firstMatch;
  node.firstMatch = changetype<usize>(match);
}

function report(node: Node): void {
  for (let next = node.firstMatch; next !== 0; next = changetype<Match>(next).next) {
    const match = changetype<Match>(next);
    setLane(match.lane, max(lane(match.lane), match.value));
  }
}

function activate(address: usize): void {
  const node = nodeAt(address);
  if (node.stamp === step) return;
  node.stamp = step;
  setItem(upcoming, upcomingCount++, address);
  if (node.star === 0) return;
  const star = nodeAt(node.star);
  if (star.stamp === firstStep) return;
  star.stamp = firstStep;
  report(star);
  const exits = star.anyOne === 0 ? star.exits : u64.MAX_VALUE;
  if (exits === 0) return;
  setItem(stars, starCount++, node.star);
  starExits |= exits;
}

function advance(list: usize, count: i32, point: i32, bit: u64): void {
  for (let index = 0; index < count; index++) {
    const node = nodeAt(itemOf(list, index));
    const child = inline.always(childOf(node, point, bit));
    if (child !== 0) inline.always(activate(child));
    if (node.anyOne !== 0) activate(node.anyOne);
  }
}

function activateChildren(parent: Node): void {
  if (parent.anyOne !== 0) activate(parent.anyOne);
  for (let slot = <i32>popcnt(parent.exits) - 1; slot >= 0; slot--) {
    for (let child = itemOf(parent.children, slot); child !== 0; child = nodeAt(child).nextSibling) activate(child);
  }
}

/** Unknown text can be empty, or can lead to any node below the active ones. */
function advanceByAnything(list: usize, count: i32): void {
  for (let index = 0; index < count; index++) activate(itemOf(list, index));
  let starIndex = 0;
  let index = 0;
  while (index < upcomingCount || starIndex < starCount) {
    activateChildren(nodeAt(index < upcomingCount ? itemOf(upcoming, index++) : itemOf(stars, starIndex++)));
  }
}

/** Matches the input, and leaves each lane's best value, or -1. With `fillsHoles`, a hole matches any text. */
export function matchGlobs(address: usize, length: i32, fillsHoles: bool): void {
  const set = changetype<GlobSet>(address);
  // `memory.fill` would be a call out of WebAssembly.
  for (let offset = 0; offset < Limit.Lanes * 4; offset += 16) v128.store(Address.Lanes + offset, i32x4.splat(-1));
  stars = spare(set.nodes * 12);
  upcoming = stars + ((<usize>set.nodes) << 2);
  let current = upcoming + ((<usize>set.nodes) << 2);
  starCount = 0;
  starExits = 0;
  upcomingCount = 0;
  firstStep = ++step;
  activate(set.root);
  const fold = set.fold;

  for (let index = 0; index < length && (upcomingCount | starCount) !== 0; index++) {
    const raw = inline.always(pointAt(index, length));
    if (raw > 0xffff) index++;
    const point = inline.always(folded(raw, fold));
    const bit = bitOf(point);
    const isHole = fillsHoles && point === Mark.Hole;
    if (upcomingCount === 0 && (starExits & bit) === 0 && !isHole) continue;
    const active = upcoming;
    const activeCount = upcomingCount;
    const earlierStars = starCount;
    upcoming = current;
    current = active;
    upcomingCount = 0;
    step++;
    if (isHole) {
      advanceByAnything(active, activeCount);
    } else {
      inline.always(advance(active, activeCount, point, bit));
      if (starExits & bit) inline.always(advance(stars, earlierStars, point, bit));
    }
  }
  for (let index = 0; index < upcomingCount; index++) report(nodeAt(itemOf(upcoming, index)));
}
