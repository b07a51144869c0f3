// Answering the dialogs of an RPC session.
export const GRANT = "Allow until my next message";
export const sources = (pi) => pi.audit().map(({ source, action }) => `${source} ${action}`);

/** Sends a prompt, gives these answers to its dialogs, and returns the dialogs. */
export async function answering(session, ...answers) {
  const done = session.prompt("Go.");
  const dialogs = [];
  for (const answer of answers) dialogs.push(await session.answer(answer));
  await done;
  return dialogs;
}
