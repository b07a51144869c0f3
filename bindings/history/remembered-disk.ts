// Past calls change nothing when they are decided again, so one look at a path serves many. The gate must never do this.
import type { Disk } from "../shell/disk.ts";

const MOST_ANSWERS = 512;

function remembered<Answer>(ask: (path: string) => Answer): (path: string) => Answer {
  const answers = new Map<string, Answer>();
  return (path) => {
    const known = answers.get(path);
    if (known !== undefined || answers.has(path)) return known as Answer;
    if (answers.size === MOST_ANSWERS) answers.clear();
    const answer = ask(path);
    answers.set(path, answer);
    return answer;
  };
}

export function rememberedDisk(disk: Disk): Disk {
  return {
    kind: remembered((path) => disk.kind(path)),
    linkTarget: remembered((path) => disk.linkTarget(path)),
    realPath: remembered((path) => disk.realPath(path)),
    list: remembered((path) => disk.list(path)),
  };
}
