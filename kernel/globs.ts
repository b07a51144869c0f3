// Sets of glob patterns. The patterns share one trie, which is run as an automaton: each character of the text is
// read once, and only the patterns that still fit cost anything.
import { casemap } from "util/casemap";
import { Char } from "./characters";
import { Address, Fold, Limit, Mark } from "./layout";
import { allocate, at, lane, setLane, spare } from "./memory";

const ANY_ONE = -1;

class Node {
  /** One bit for each character that may lead on from here, so that most need no search. */
  exits: u64;
  /** The step at which it last became active. 64 bits never wrap round to a stale one. */
  stamp: i64;
  point: i32;
  firstChild: usize;
  nextSibling: usize;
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

function childFor(set: GlobSet, parent: Node, point: i32): usize {
  let child = parent.firstChild;
  while (child !== 0 && nodeAt(child).point !== point) child = nodeAt(child).nextSibling;
  if (child !== 0) return child;
  child = newNode(set);
  nodeAt(child).point = point;
  nodeAt(child).nextSibling = parent.firstChild;
  parent.firstChild = child;
  parent.exits |= point === ANY_ONE ? u64.MAX_VALUE : bitOf(point);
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
    if (point !== Char.Star) {
      node = nodeAt(childFor(set, node, point === Char.Question ? ANY_ONE : folded(point, set.fold)));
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
  if (star.exits === 0) return;
  setItem(stars, starCount++, node.star);
  starExits |= star.exits;
}

function advance(list: usize, count: i32, point: i32): void {
  const bit = bitOf(point);
  for (let index = 0; index < count; index++) {
    const node = nodeAt(itemOf(list, index));
    if ((node.exits & bit) === 0) continue;
    for (let child = node.firstChild; child !== 0; child = nodeAt(child).nextSibling) {
      if (nodeAt(child).point === point || nodeAt(child).point === ANY_ONE) activate(child);
    }
  }
}

/** Unknown text can be empty, or can lead to any node below the active ones. */
function advanceByAnything(list: usize, count: i32): void {
  for (let index = 0; index < count; index++) activate(itemOf(list, index));
  let starIndex = 0;
  let index = 0;
  while (index < upcomingCount || starIndex < starCount) {
    const parent = index < upcomingCount ? itemOf(upcoming, index++) : itemOf(stars, starIndex++);
    for (let child = nodeAt(parent).firstChild; child !== 0; child = nodeAt(child).nextSibling) activate(child);
  }
}

/** Matches the input, and leaves each lane's best value, or -1. With `fillsHoles`, a hole matches any text. */
export function matchGlobs(address: usize, length: i32, fillsHoles: bool): void {
  const set = changetype<GlobSet>(address);
  memory.fill(Address.Lanes, 0xff, Limit.Lanes * 4);
  stars = spare(set.nodes * 12);
  upcoming = stars + ((<usize>set.nodes) << 2);
  let current = upcoming + ((<usize>set.nodes) << 2);
  starCount = 0;
  starExits = 0;
  upcomingCount = 0;
  firstStep = ++step;
  activate(set.root);

  for (let index = 0; index < length && (upcomingCount | starCount) !== 0; index++) {
    const raw = pointAt(index, length);
    if (raw > 0xffff) index++;
    const point = folded(raw, set.fold);
    const isHole = fillsHoles && point === Mark.Hole;
    if (upcomingCount === 0 && (starExits & bitOf(point)) === 0 && !isHole) continue;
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
      advance(active, activeCount, point);
      advance(stars, earlierStars, point);
    }
  }
  for (let index = 0; index < upcomingCount; index++) report(nodeAt(itemOf(upcoming, index)));
}
