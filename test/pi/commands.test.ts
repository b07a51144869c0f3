import { expect, test } from "vitest";
import { bash, createPi, REVIEWER_MODEL, verdict } from "../support/pi.ts";

test("/perm off and /perm on switch the gate for the session", async () => {
  const pi = await createPi({ config: { permission: { bash: "deny" } } });
  pi.main.script(bash("touch a"), "Done.", bash("touch b"));
  const session = pi.rpc();
  await session.command("/perm off");
  await session.prompt("Go.");
  expect(session.status).toBe("wicket: off");
  expect(await session.command("/perm status")).toContain("off (session off, --perm off, config on)");
  await session.command("/perm on");
  await session.prompt("Go.");
  expect(["a", "b"].map(pi.exists)).toEqual([true, false]);
  expect(session.status).toBe("wicket: on");
});

test("/perm check, why, log and reload explain decisions", async () => {
  const pi = await createPi({ config: { permission: { bash: { "mkdir *": "deny" } } } });
  const session = pi.rpc();
  expect(await session.command("/perm why")).toContain("No call has been judged");
  expect(await session.command("/perm check ls && mkdir a")).toMatch(
    /^deny\n {2}allow +ls\n.*deny +mkdir a\n.*config\.json:4/s,
  );
  expect(pi.exists("a")).toBe(false);

  pi.main.script([bash("mkdir a"), bash("ls")]);
  await session.prompt("Go.");
  expect(await session.command("/perm log")).toMatch(/^ 2 {2}blocked +policy +mkdir a\n 1 {2}allowed +policy +ls\n/);
  expect(await session.command("/perm why")).toMatch(/^ls\nIt was allowed by the policy.*read-only profile "ls"/s);
  expect(await session.command("/perm why 2")).toContain('bash rule "mkdir *"');

  pi.write(pi.configFile, { permission: { bash: { "a *": "deny", "b *": "deny" } } });
  expect(await session.command("/perm reload")).toContain("2 rules");
  expect(await session.command("/perm stauts")).toContain('Did you mean "status"?');
});

test("/perm setup writes the reference policy with the chosen reviewer, which then reviews", async () => {
  const pi = await createPi();
  const session = pi.rpc();
  await Promise.all([session.command("/perm setup"), session.answer(REVIEWER_MODEL)]);
  expect(await session.command("/perm status")).toContain("scripted/reviewer, available");
  expect(await session.command("/perm check rm -rf /")).toMatch(/^deny/);
  pi.main.script(bash("touch a"));
  pi.reviewer.script(verdict("allow"));
  await session.prompt("Go.");
  expect(pi.exists("a")).toBe(true);
});

test("/perm setup adds to a config without overriding or losing anything in it", async () => {
  const pi = await createPi({
    config: '{\n  // Mine.\n  "permission": { "bash": {\n    "git push origin main": "allow"\n  } }\n}\n',
  });
  const session = pi.rpc();
  await Promise.all([session.command(`/perm setup ${REVIEWER_MODEL}`), session.answer(true)]);
  expect(pi.read(pi.configFile)).toContain("// Mine.");
  expect(await session.command("/perm check git push origin main")).toMatch(/^allow/);
  expect(await session.command("/perm check git push --force")).toMatch(/^ask/);
  expect(await session.command("/perm check rm -rf /")).toMatch(/^deny/);
});

test("/perm setup changes nothing when it is cancelled, the model is unknown or the config is broken", async () => {
  const pi = await createPi();
  const session = pi.rpc();
  await Promise.all([session.command("/perm setup"), session.answer(undefined)]);
  expect(await session.command("/perm setup scripted/absent")).toContain("Pi has no model");
  expect(pi.exists(pi.configFile)).toBe(false);
  pi.write(pi.configFile, "{ broken");
  expect(await session.command(`/perm setup ${REVIEWER_MODEL}`)).toContain("has errors");
  expect(pi.read(pi.configFile)).toBe("{ broken");
});
