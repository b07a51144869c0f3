// The kernel's memory: the text area, the record stream, and the tables that grow while a policy loads.
import { Address, Doubt, Field, Kind, Limit, Overflow } from "./layout";

let tablesEnd: usize = Address.Tables;
let records: i32 = 0;
let overflowed = Overflow.None;

/** Makes room past the tables, and returns where it starts. */
export function spare(bytes: i32): usize {
  const missing = <i32>((tablesEnd + bytes + 0xffff) >> 16) - memory.size();
  // Each growth may set off the host's garbage collector, and pages cost nothing until they are touched.
  if (missing > 0 && memory.grow(missing + 4 + <i32>((tablesEnd - Address.Tables) >> 17)) < 0) unreachable();
  return tablesEnd;
}

export function allocate(bytes: i32): usize {
  const start = spare(bytes);
  memory.fill(start, 0, bytes);
  tablesEnd += (bytes + 7) & ~7;
  return start;
}

/** Frees a table and every later one. */
export function release(table: usize): void {
  tablesEnd = table;
}

export function addressOf(index: i32): usize {
  return <usize>Address.Text + ((<usize>index) << 1);
}

export function at(index: i32): i32 {
  return load<u16>(addressOf(index));
}

export function setAt(index: i32, unit: i32): void {
  store<u16>(addressOf(index), unit);
}

export function sameText(first: usize, second: usize, length: i32): bool {
  for (let offset: usize = 0; offset < <usize>(length << 1); offset += 2) {
    if (load<u16>(first + offset) !== load<u16>(second + offset)) return false;
  }
  return true;
}

export function spells(start: i32, end: i32, text: string): bool {
  return end - start === text.length && sameText(addressOf(start), changetype<usize>(text), text.length);
}

export function field(record: i32, name: i32): i32 {
  return load<i32>(Address.Records + ((record * Field.Count + name) << 2));
}

export function setField(record: i32, name: i32, value: i32): void {
  store<i32>(Address.Records + ((record * Field.Count + name) << 2), value);
}

export function lane(index: i32): i32 {
  return load<i32>(Address.Lanes + (index << 2));
}

export function setLane(index: i32, value: i32): void {
  store<i32>(Address.Lanes + (index << 2), value);
}

export function resetRecords(): void {
  records = 0;
  overflowed = Overflow.None;
}

export function recordCount(): i32 {
  return records;
}

export function dropRecordsFrom(record: i32): void {
  records = record;
}

export function overflow(cause: Overflow): void {
  if (overflowed === Overflow.None) overflowed = cause;
}

export function hasOverflowed(): bool {
  return overflowed !== Overflow.None;
}

export function overflowCause(): Overflow {
  return overflowed;
}

export function emit(kind: Kind, start: i32, end: i32, detail: i32, valueStart: i32 = 0, valueEnd: i32 = 0): void {
  if (records === Limit.Records) {
    overflow(Overflow.Records);
    return;
  }
  setField(records, Field.Kind, kind);
  setField(records, Field.Start, start);
  setField(records, Field.End, end);
  setField(records, Field.Detail, detail);
  setField(records, Field.ValueStart, valueStart);
  setField(records, Field.ValueEnd, valueEnd);
  records++;
}

export function doubt(cause: Doubt): void {
  emit(Kind.Doubt, 0, 0, cause);
}
